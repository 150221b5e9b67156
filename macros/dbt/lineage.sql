{# All that the model reads, through views and ephemeral models down to the tables. Each has:
     id, name  dbt's
     kind      "table", "view", "ephemeral" or, for a model of another project, "unknown".
               A source counts as a table.
     table     its name, as a relation
     sql       what to write after `from`, which for a source may be a file
     node      dbt's node
   What lies under the nodes in `stops` is left out. #}
{% macro _upstream(stops=[], node=none, found=none) %}
    {% set found = {} if found is none else found %}
    {% for id in (node or model).depends_on.nodes if not id.startswith("function.") %}
        {% if id not in found %}
            {% set parent = highwater._parent(id) %}
            {% do found.update({id: parent}) %}
            {% if parent.kind in ["view", "ephemeral"] and id not in stops %}
                {% do highwater._upstream(stops, parent.node, found) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(found.values() | list) }}
{% endmacro %}


{% macro _parent(id) %}
    {% set is_source = id.startswith("source.") %}
    {% set node = (graph.sources if is_source else graph.nodes).get(id, none) %}
    {% if not node %}
        {{ return({"id": id, "name": id.split(".")[-1], "kind": "unknown"}) }}
    {% endif %}

    {% set materialized = "table" if is_source else node.config.materialized %}
    {% set identifier = node.identifier if is_source else node.alias %}
    {{ return({
        "id": id,
        "name": node.name,
        "kind": materialized if materialized in ["view", "ephemeral"] else "table",
        "table": highwater._table(node.database, node.schema, identifier),
        "sql": node.relation_name,
        "node": node,
    }) }}
{% endmacro %}


{# Whether the project still has the model of this logged load, in the same table. #}
{% macro _is_still_loaded(load) %}
    {% set node = graph.nodes.get(load.settings.get("node", ""), none) %}
    {% if not (node and highwater._declaration(node)) %} {{ return(false) }} {% endif %}
    {{ return(highwater._node_logged_name(node) == load.relation) }}
{% endmacro %}
