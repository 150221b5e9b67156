{# dbt gives a unit test none of its model's config, and `graph` only while it parses the test. #}
{% macro _declare_unit_test(spec) %}
    {% set unique_key = graph.nodes[model.tested_node_unique_id].config.unique_key %}
    {% do config.model.config.meta.update({'highwater': spec, 'unique_key': unique_key}) %}
{% endmacro %}


{# A load with no log, whose target is the fixture for `this`. dbt adds the fixtures as CTEs only
   later, so the queries that ask for columns and the watermark get a copy of them as a prelude. #}
{% macro _unit_test_load() %}
    {% set meta = model.config.meta %}
    {% set load = highwater._load_state(meta.highwater, model.name, api.Relation.create(model.database, model.schema, model.name), meta.unique_key) %}
    {% set load.unit_test = true %}
    {% set load.target = this if this and is_incremental() else none %}

    {% set fixtures = [] %}
    {% for node in builtins.ref.manifest.nodes.values() if node.resource_type == 'model' %}
        {% set name = api.Relation.add_ephemeral_prefix(node.cte_name if node.cte_name is defined else node.identifier) %}
        {% if 'get_fixture_sql' in node.raw_code and name == this %}
            {% do highwater._refuse("the fixture for `this` needs `format: sql`, so that the watermark can be read from it.") %}
        {% elif 'get_fixture_sql' in node.raw_code %}
            {# Rows given as YAML or CSV take their columns from the real table. #}
            {% set real = node.defer_relation if node.defer_relation and not adapter.get_relation(node.database, node.schema, node.alias) else node %}
            {% do fixtures.append(name ~ ' as (select * from ' ~ api.Relation.create(real.database, real.schema, real.alias) ~ ' where false)') %}
        {% else %}
            {% do fixtures.append(name ~ ' as (' ~ render(node.raw_code) ~ '\n)') %}
        {% endif %}
    {% endfor %}
    {% set load.prelude = 'with ' ~ fixtures | join(', ') ~ ' ' if fixtures else '' %}
    {{ return(load) }}
{% endmacro %}
