{# The load as one query, for `dbt compile`, `dbt show`, the docs and unit tests. It writes nothing. #}
{% macro _dry_run() %}
    {% set unit_test = model.resource_type == 'unit_test' %}
    {% set load = highwater._unit_test_load() if unit_test else highwater._new_load(running=false) %}
    {% set showing = flags.WHICH == 'show' %}

    {# `show` runs the SELECT anyway, so it can be asked for its columns. Other commands must work
       even if it cannot run yet, and go by the columns of the last load. #}
    {% set describable = unit_test or (showing and not config.get('sql_header')
        and 'ephemeral' not in highwater._parents() | map(attribute='config.materialized')) %}
    {% set load.assumed = none if describable else highwater._last_columns(load) %}

    {% if not describable and not load.assumed %}
        {% set load.whole, load.probing = true, not showing %}
        {{ return('-- The rows that highwater reads on a first build.\n' ~ highwater._render_as(load, false)) }}
    {% endif %}
    {% set writes = highwater._find_changes(load) %}
    {{ return(highwater._with_steps(load, writes)) }}
{% endmacro %}


{% macro _last_columns(load) %}
    {% set last = highwater._last_load(load.relation) if flags.INTROSPECT and load.target and not load.reads_files else none %}
    {% if not last or last.definition != highwater._definition(load) or load.unchanged is mapping %}
        {{ return(none) }}
    {% endif %}

    {% set names, columns = fromjson(last.model_columns), [] %}
    {% for column in highwater._engine('describe', 'select * from ' ~ load.target) if column.name | lower in names %}
        {% do columns.append(column) %}
    {% endfor %}
    {% for name in highwater._instructions(load) %}
        {% do columns.append({'name': name, 'type': 'varchar'}) %}
    {% endfor %}
    {% set load.ignore = load.ignore | map('lower') | select('in', names) | list %}
    {{ return(columns) }}
{% endmacro %}
