{# dbt does not show a model's config to macros while it parses, so it is checked before each
   load. #}
{% macro _check_config(spec) %}
    {% set materialized = config.get("materialized") %}
    {% set strategy = config.get("incremental_strategy") or "default" %}
    {% set unique_key = config.get("unique_key") or [] %}
    {% set ignored = spec.ignore | map("lower") | list %}
    {% set strategies = ["default", "merge", "delete+insert"] %}
    {% if spec.matches_nulls %} {% do strategies.append("append") %} {% endif %}
    {% set row_filters = [
        "incremental_predicates", "predicates", "merge_update_columns", "merge_clauses",
        "merge_on_using_columns", "merge_update_condition", "merge_insert_condition",
        "merge_update_set_expressions",
    ] %}

    {% set problems %}
        {% if materialized != "incremental" %}
            it is materialized as {{ materialized }}. Set materialized='incremental'.
        {% endif %}
        {% if not (unique_key or spec.matches_nulls) %}
            it has no unique_key.
            Set unique_key to the column, or list of columns, that identifies a row.
        {% endif %}
        {% for name in highwater._as_list(unique_key) if not highwater._is_name(name | trim) %}
            unique_key holds {{ name }}, which dbt writes into SQL as it is.
            Give a list for several columns, select an expression under a name,
            and put double quotes around an odd name: unique_key='"Order Id"'.
        {% endfor %}
        {% if strategy not in strategies %}
            its incremental_strategy is {{ strategy }}. Use 'merge' or 'delete+insert'.
        {% endif %}
        {% for name in row_filters if model.config.get(name) %}
            {{ name }} would keep the merge from writing the rows that differ. Remove it.
        {% endfor %}
        {% for name in highwater._names(model.config.get("merge_exclude_columns")) %}
            {% if spec.matches_nulls %}
                merge_exclude_columns would keep a value that a full build does not give. Remove it.
            {% elif name | lower not in ignored or strategy != "merge" %}
                merge_exclude_columns holds {{ name }}.
                That needs incremental_strategy='merge', and the column in `ignore` too.
            {% endif %}
        {% endfor %}
    {% endset %}
    {% do highwater._refuse_any([problems, highwater._dbt_problem()]) %}
{% endmacro %}


{# Mistakes that only the model's text shows. #}
{% macro _check_model_text(spec, selects) %}
    {% set calls = highwater._marked_calls(selects.windowed or selects.unfiltered) %}
    {% set code = highwater._model_jinja() %}
    {% set asks_for_itself = " (load_|load_cached_|get_)relation [(][^)]* this " %}
    {% set has_hook_inside = " call highwater [.] .* config [(][^}]*hook .* endcall " %}

    {% call highwater._refuse_any() %}
        {% if calls and spec.reads == "changes" %}
            derive takes a plain SELECT, with no since_watermark or changed_files. Give changes() a
            `since`, or load the files into a model of their own and follow that.
        {% elif calls | map(attribute="window") | unique | list | length > 1 %}
            it has two windows. since_watermark would drop the rows of a late file,
            which would then count as loaded: use changed_files alone.
        {% endif %}
        {% if modules.re.search(asks_for_itself, code) %}
            it asks whether its own table exists. A reconcile could not lift such a filter,
            and would take rows for deleted: use is_incremental().
        {% endif %}
        {% if modules.re.search(has_hook_inside, code) %}
            a hook is set inside the call block, and would run twice. Move config() above the block.
        {% endif %}
    {% endcall %}
{% endmacro %}
