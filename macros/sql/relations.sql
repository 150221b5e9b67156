{% macro _exists(relation) %}
    {{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier) is not none) }}
{% endmacro %}


{% macro _node_relation(node) %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias, type='table')) }}
{% endmacro %}


{# The log's name for a table. The target's own database is left out, so that it can be renamed. #}
{% macro _relation_name(relation) %}
    {{ return((relation.database ~ '.' if relation.database != target.database else '') ~ relation.schema ~ '.' ~ relation.identifier) }}
{% endmacro %}


{# As --select takes it. #}
{% macro _model_name(node) %}
    {{ return(node.name ~ ('.v' ~ node.version if node.get('version') else '')) }}
{% endmacro %}
