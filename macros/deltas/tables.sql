{# A model's name, or a table's. #}
{% macro _find_history(name) %}
    {% set node = highwater._node_named("model", name) %}
    {{ return(highwater._node_table(node) if node else highwater._find_table(name)) }}
{% endmacro %}


{# [database.][schema.]table #}
{% macro _find_table(name) %}
    {% set parts = (name | string).split(".") %}
    {% if parts | length > 3 or "" in parts or '"' in name | string %}
        {% call highwater._refuse() %}
            {{ name }} is no table's name. Give a model's name, or schema.table, without quotes.
        {% endcall %}
    {% endif %}
    {% set path = [target.database, target.schema][:3 - parts | length] + parts %}
    {{ return(highwater._table(path[0], path[1], path[2])) }}
{% endmacro %}


{% macro _history_columns(history) %}
    {% if not highwater._exists(history) %}
        {% call highwater._refuse() %}
            {{ history }} does not exist on the target {{ target.name }}.
            Build it first, or check `table` and --target.
        {% endcall %}
    {% endif %}
    {% set columns = highwater._columns_of("select * from " ~ history) %}
    {% if not highwater._is_history(columns) %}
        {% do highwater._refuse(
            history ~ " is no history table: it lacks checksum, from_ts or until_ts."
        ) %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}
