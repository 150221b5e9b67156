{# The load as one query, for `dbt compile`, `dbt show`, the docs and unit tests. It writes nothing. #}
{% macro _dry_run() %}
    {% set unit_test = model.resource_type == 'unit_test' %}
    {% set load = highwater._unit_test_load() if unit_test else highwater._new_load(live=false) %}

    {% if not unit_test and not highwater._can_describe(load) %}
        {% set load.whole, load.probing = true, not flags.WHICH == 'show' %}
        {% set load.windows = [] %}
        {{ return('-- The rows that highwater reads on a first build.\n' ~ highwater._render_as(load, false)) }}
    {% endif %}

    {% set writes = highwater._find_changes(load) %}
    {{ return(highwater._with_steps(load, writes)) }}
{% endmacro %}


{# Whether the user's SELECT can run on its own, as it must to tell its columns. #}
{% macro _can_describe(load) %}
    {% if not flags.INTROSPECT or config.get('sql_header') or not (load.target or flags.WHICH == 'show') %}
        {{ return(false) }}
    {% endif %}
    {% for parent in highwater._parents() %}
        {% if adapter.get_relation(parent.database, parent.schema, parent.alias) is none %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}
