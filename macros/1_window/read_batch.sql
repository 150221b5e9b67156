{# Stages the window's rows in the table's columns and types. `carried` are more columns to bring along. #}
{% macro _read_batch(load, body, carried=[]) %}
    {% set source %}select {{ highwater._project(load.columns + carried, 'source') }}
    from (
        {{ body }}
    ) as source_rows{% endset %}

    {% if load.running and (load.whole or load.wide_window) and load.trusted and load.mirrors and not (load.reads_files or load.unfilled) %}
        {% set source = highwater._narrow(load, source) %}
    {% endif %}

    {# A first build is not copied twice where the engine can read the same rows again. A view cannot hold a PIVOT. #}
    {% set in_place = not (load.target or load.reads_files or 'pivot' in body | lower) and highwater._engine_has('stable_reads') %}
    {{ return(highwater._step(load, 'batch', source, 'view' if in_place else 'table')) }}
{% endmacro %}


{# Many rows, of which few have changed, are compared by checksums first. Only buckets that differ are staged. #}
{% macro _narrow(load, source) %}
    {% if not load.key and not highwater._engine_has('stable_reads') %}
        {# With no key, a row that changes between the two passes would leave its bucket and be missed. #}
        {{ return(source) }}
    {% endif %}
    {% set stored = highwater._stored_rows(load, load.current if load.whole else load.current ~ ' and ' ~ load.wide_window) %}
    {% set load.totals = highwater._compare_buckets(load, '(' ~ source ~ ')', '(' ~ stored ~ ')') %}
    {% set narrowed = 'select * from (' ~ source ~ ') as all_rows where ' ~ load.totals.scope %}
    {% if not load.key and highwater._count_rows(narrowed) != load.totals.differing_count | int %}
        {# So would one with a random value. #}
        {{ return(source) }}
    {% endif %}
    {% set load.scope = load.totals.scope %}
    {{ return(narrowed) }}
{% endmacro %}
