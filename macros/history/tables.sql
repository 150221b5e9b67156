{# A model's name, or [database.][schema.]table. #}
{% macro _find_table(name, models=true) %}
    {% for node in graph.nodes.values() if models and node.resource_type == 'model' and node.name == name %}
        {{ return(highwater._node_relation(node)) }}
    {% endfor %}
    {% set parts = (name | string).split('.') %}
    {% if parts | length > 3 or '' in parts or '"' in name | string %}
        {% do highwater._refuse(name ~ " is no table's name. Give a model's name, or schema.table, without quotes.") %}
    {% endif %}
    {% set parts = [target.database, target.schema][:3 - parts | length] + parts %}
    {{ return(api.Relation.create(parts[0], parts[1], parts[2], type='table')) }}
{% endmacro %}


{% macro _history_columns(history) %}
    {% if not highwater._exists(history) %}
        {% do highwater._refuse(history ~ " does not exist on the target " ~ target.name ~ ". Build it first, or check `table` and --target.") %}
    {% endif %}
    {% set columns = highwater._align([], highwater._engine('describe', 'select * from ' ~ history), none) %}
    {% if columns | selectattr('name', 'in', ['checksum', 'from_ts', 'until_ts']) | list | length != 3 %}
        {% do highwater._refuse(history ~ " is no history table: it lacks checksum, from_ts or until_ts.") %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}
