{# What the logs and the project know of each table:
     model, relation  its names
     node, spec       its model in the project and that model's spec, or none
     max_age          the seconds that its `healthy` test allows, or none
     last             its latest load, or none; see logs/read.sql
     events           its latest failure and each test's latest finding, newest first #}
{% macro _known_tables() %}
    {% set nodes = {} %}
    {% for node in graph.nodes.values() if highwater._declaration(node) %}
        {% do nodes.update({highwater._node_logged_name(node): node}) %}
    {% endfor %}

    {# Of several `healthy` tests on one model, the strictest counts. #}
    {% set max_ages = {} %}
    {% for test in graph.nodes.values() if test.resource_type == "test" %}
        {% set period = (test.config.get("meta") or {}).get("highwater_max_age", none) %}
        {% if period and test.attached_node in graph.nodes %}
            {% set relation = highwater._node_logged_name(graph.nodes[test.attached_node]) %}
            {% set seconds = highwater._period_seconds(period) %}
            {% do max_ages.update({relation: [seconds, max_ages.get(relation, seconds)] | min}) %}
        {% endif %}
    {% endfor %}
    {{ return(highwater._tables_in_logs("true", nodes, max_ages)) }}
{% endmacro %}


{# The same for one model, with no walk through the project. #}
{% macro _known_table(node, max_age) %}
    {% set relation = highwater._node_logged_name(node) %}
    {% set condition = "relation = " ~ highwater._literal(relation) %}
    {{ return(highwater._tables_in_logs(condition, {relation: node}, {relation: max_age})[0]) }}
{% endmacro %}


{# The tables whose logged rows meet `condition`, and those of `nodes`. Both dicts go by table. #}
{% macro _tables_in_logs(condition, nodes, max_ages) %}
    {% set loads = highwater._latest_loads(condition) %}
    {% set events = highwater._latest_events(condition) %}

    {% set relations = (loads + events) | map(attribute="relation") | list + nodes | list %}
    {% set tables = [] %}
    {% for relation in relations | unique(case_sensitive=true) %}
        {% set node = nodes.get(relation, none) %}
        {% set own_loads = loads | selectattr("relation", "eq", relation) | list %}
        {% set own_events = events | selectattr("relation", "eq", relation) | list %}
        {% if node or own_loads %}
            {% do tables.append({
                "model": highwater._model_name(node) if node else own_loads[0].model,
                "relation": relation,
                "node": node,
                "spec": highwater._spec(highwater._declaration(node).spec) if node else none,
                "max_age": max_ages.get(relation, none),
                "last": own_loads[0] if own_loads else none,
                "events": own_events,
            }) %}
        {% endif %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{% macro _latest_events(condition) %}
    {% set log = highwater._log_table("health") %}
    {% if not highwater._exists(log) %} {{ return([]) }} {% endif %}

    {% set query %}
        select *
        from (
            select
                *,
                row_number() over (partition by relation, test order by recorded_at desc) as recency
            from {{ log }}
            where {{ condition }}
        ) as events
        where {{ highwater._is_first("recency") }}
        order by recorded_at desc
    {% endset %}
    {% set events = [] %}
    {% for row in highwater._query(query) if row.test is none or row.test in graph.nodes %}
        {% do events.append(dict(row, recorded_at=row.recorded_at | string)) %}
    {% endfor %}
    {{ return(events) }}
{% endmacro %}
