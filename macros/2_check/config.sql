{# dbt does not show a model's config to macros at parse time, so it is checked here. #}
{% macro _check_config(load) %}
    {% set problems = [] %}
    {% set unique_key = config.get('unique_key') %}

    {% if config.get('materialized') != 'incremental' %}
        {% do problems.append("it is materialized as " ~ config.get('materialized') ~ ". Set materialized='incremental'.") %}
    {% endif %}
    {% if not unique_key %}
        {% do problems.append("it has no unique_key. Set unique_key to the column, or list of columns, that identifies a row.") %}
    {% endif %}
    {% for name in ([unique_key] if unique_key is string else unique_key or []) if not modules.re.fullmatch(highwater._name_pattern(), name | trim) %}
        {% do problems.append(
            "unique_key holds " ~ name ~ ", which dbt writes into SQL as it is. Give a list for several columns, "
            ~ "select an expression under a name, and put double quotes around an odd name: unique_key='\"Order Id\"'."
        ) %}
    {% endfor %}
    {% if config.get('incremental_strategy') not in [none, 'default', 'merge', 'delete+insert'] %}
        {% do problems.append("its incremental_strategy is " ~ config.get('incremental_strategy') ~ ". Use 'merge' or 'delete+insert'.") %}
    {% endif %}

    {% for name in [
        'incremental_predicates', 'predicates', 'merge_update_columns', 'merge_clauses', 'merge_on_using_columns',
        'merge_update_condition', 'merge_insert_condition', 'merge_update_set_expressions'
    ] if model.config.get(name) %}
        {% do problems.append(name ~ " would keep the merge from writing the rows that differ. Remove it.") %}
    {% endfor %}
    {% for name in model.config.get('merge_exclude_columns') or [] %}
        {% if highwater._names(name)[0] | lower not in load.ignore | map('lower') or config.get('incremental_strategy') != 'merge' %}
            {% do problems.append("merge_exclude_columns holds " ~ name ~ ". That needs incremental_strategy='merge', and the column in `ignore` too.") %}
        {% endif %}
    {% endfor %}
    {% do highwater._refuse_any(problems) %}
{% endmacro %}


{% macro _check_full_refresh(load) %}
    {% if load.running and load.trial %}
        {% do highwater._refuse("a full refresh under --empty or --sample would replace the table with part of its rows. Leave one of the flags out.") %}
    {% elif not load.rebuildable %}
        {% do highwater._refuse("full_refresh=true would drop rows that the source no longer has. Remove it from the model's config.") %}
    {% endif %}
{% endmacro %}


{% macro _check_declared_schema(load) %}
    {% set promised = model.columns | map('lower') | list %}
    {% for column in load.table_columns if config.get('contract').enforced and column.name | lower not in promised %}
        {% do highwater._refuse(
            "its contract lacks " ~ column.name ~ " (" ~ column.type ~ "). Declare it: the table keeps highwater's own columns, "
            ~ "and those that the SELECT has dropped until you drop them from the table."
        ) %}
    {% endfor %}
    {% for column in load.columns if config.get('on_schema_change') == 'fail' and load.target and (not column.source or column.stored != column.type) %}
        {% do highwater._refuse(
            "the column " ~ column.name ~ " was added, dropped or widened, and on_schema_change is 'fail'. "
            ~ "Set it to 'append_new_columns' to let highwater follow the change."
        ) %}
    {% endfor %}
{% endmacro %}
