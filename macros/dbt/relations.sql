{# The table or view that has this relation's name, or none. #}
{% macro _existing(relation) %}
    {% set found = adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
    {% if found and highwater._on_dbt_2() and found.database != relation.database %}
        {{ return(highwater._correct_cache(relation)) }}
    {% endif %}
    {{ return(found or none) }}
{% endmacro %}


{% macro _exists(relation) %} {{ return(highwater._existing(relation) is not none) }} {% endmacro %}


{# dbt 2.0.0a2 can take a namesake in another attached database for the relation. Its own merge
   would be misled too, so its cache is put right. #}
{% macro _correct_cache(relation) %}
    {% set query %}
        select case when table_type = 'VIEW' then 'view' else 'table' end as type
        from system.information_schema.tables
        where lower(table_catalog) = {{ highwater._literal(relation.database | lower) }}
            and lower(table_schema) = {{ highwater._literal(relation.schema | lower) }}
            and lower(table_name) = {{ highwater._literal(relation.identifier | lower) }}
    {% endset %}
    {% do adapter.cache_dropped(relation) %}
    {% for row in highwater._query(query) %}
        {% set real = relation.incorporate(type=row.type) %}
        {% do adapter.cache_added(real) %}
        {{ return(real) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _table(database, schema, identifier) %}
    {% set table = api.Relation.create(database, schema, identifier, type="table") %}
    {% if highwater._on_dbt_2() %} {{ return(table) }} {% endif %}
    {{ return(table.quote(**adapter.config.quoting)) }}
{% endmacro %}


{# PostgreSQL asks for the right to create a schema even if it exists. #}
{% macro _ensure_schema(relation) %}
    {% if highwater._on_dbt_2() %} {{ return(adapter.create_schema(relation)) }} {% endif %}
    {% set name = relation.schema if relation.quote_policy.schema else relation.schema | lower %}
    {% if not adapter.check_schema_exists(relation.database, name) %}
        {% do adapter.create_schema(relation) %}
    {% endif %}
{% endmacro %}


{% macro _node_table(node) %}
    {{ return(highwater._table(node.database, node.schema, node.alias)) }}
{% endmacro %}


{# Tells dbt of a table that it did not create itself, by the name that the engine stores. #}
{% macro _note_created(relation) %}
    {% set path = {} %}
    {% for part in ["database", "schema", "identifier"] if not highwater._on_dbt_2() %}
        {% if not relation.quote_policy[part] %}
            {% do path.update({part: relation[part] | lower}) %}
        {% endif %}
    {% endfor %}
    {% do adapter.cache_added(relation.incorporate(path=path) if path else relation) %}
{% endmacro %}


{% macro _note_dropped(relation) %} {% do adapter.cache_dropped(relation) %} {% endmacro %}


{# The log's name for a table. The target's own database is left out, so that it can be renamed. #}
{% macro _logged_name(relation) %}
    {% set name = relation.schema ~ "." ~ relation.identifier %}
    {% if relation.database == target.database %} {{ return(name) }} {% endif %}
    {{ return(relation.database ~ "." ~ name) }}
{% endmacro %}


{# A model's name as --select takes it. #}
{% macro _model_name(node) %}
    {% if node.get("version") %} {{ return(node.name ~ ".v" ~ node.version) }} {% endif %}
    {{ return(node.name) }}
{% endmacro %}


{% macro _has_ephemeral_parent() %}
    {% for id in model.depends_on.nodes if id in graph.nodes %}
        {% if graph.nodes[id].config.materialized == "ephemeral" %} {{ return(true) }} {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro _node_logged_name(node) %}
    {{ return(highwater._logged_name(highwater._node_table(node))) }}
{% endmacro %}


{# The project's model or snapshot of this name, or none. #}
{% macro _node_named(resource_type, name) %}
    {% for node in graph.nodes.values() if node.resource_type == resource_type %}
        {% if name in [node.name, highwater._model_name(node)] %} {{ return(node) }} {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
