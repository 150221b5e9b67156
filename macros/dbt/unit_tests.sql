{% macro _in_unit_test() %} {{ return(model.resource_type == "unit_test") }} {% endmacro %}


{# dbt 1 gives a unit test none of its model's config, and has `graph` only while it parses one. #}
{% macro _declare_unit_test() %}
    {% set unique_key = graph.nodes[model.tested_node_unique_id].config.unique_key %}
    {% do config.model.config.meta.update({"unique_key": unique_key}) %}
{% endmacro %}


{# What a unit test has in place of a model's config and table:
     unique_key  the tested model's
     table       the fixture for `this`, if the test is of an incremental run
     prelude     what a query must start with to read the fixtures #}
{% macro _unit_test() %}
    {% if highwater._on_dbt_2() %}
        {{ return({
            "unique_key": graph.nodes[model.tested_node_unique_id].config.unique_key,
            "table": highwater._given_own_table() if is_incremental() else none,
            "prelude": "",
        }) }}
    {% endif %}
    {{ return({
        "unique_key": model.config.meta.unique_key,
        "table": this if this and is_incremental() else none,
        "prelude": highwater._fixtures_prelude(),
    }) }}
{% endmacro %}


{# On dbt 2 `this` is the real table until the SQL is finished, so its fixture is written in. #}
{% macro _given_own_table() %}
    {% for given in model.given if given.input == "this" and given.format == "sql" and given.rows %}
        {{ return(highwater._subquery(given.rows)) }}
    {% endfor %}
    {% do highwater._refuse_own_fixture() %}
{% endmacro %}


{% macro _refuse_own_fixture() %}
    {% call highwater._refuse() %}
        the test needs a fixture for `this` with `format: sql`
        {% if highwater._on_dbt_2() %} and `rows`, {% endif %}
        so that the watermark can be read from it.
    {% endcall %}
{% endmacro %}


{# dbt 1 adds the fixtures as CTEs only after the model is compiled, so this makes copies. #}
{% macro _fixtures_prelude() %}
    {% set fixtures = [] %}
    {% for node in builtins.ref.manifest.nodes.values() if node.resource_type == "model" %}
        {% set name = api.Relation.add_ephemeral_prefix(node.cte_name or node.identifier) %}
        {% set rows = highwater._fixture_sql(node, name == this) %}
        {% do fixtures.append(name ~ " as " ~ highwater._subquery(rows)) %}
    {% endfor %}
    {% if fixtures %} {{ return("with " ~ fixtures | join(", ") ~ " ") }} {% endif %}
    {{ return("") }}
{% endmacro %}


{% macro _fixture_sql(node, is_own_table) %}
    {% if "get_fixture_sql" not in node.raw_code %} {{ return(render(node.raw_code)) }}
    {% elif is_own_table %} {% do highwater._refuse_own_fixture() %}
    {% endif %}

    {# Rows given as YAML or CSV take their columns from the real table. #}
    {% set real = highwater._node_table(node) %}
    {% if node.defer_relation and not highwater._exists(real) %}
        {% set real = highwater._node_table(node.defer_relation) %}
    {% endif %}
    select *
    from {{ real }}
    where false
{% endmacro %}
