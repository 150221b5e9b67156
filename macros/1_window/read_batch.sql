{# Stages the window's rows in the table's columns and types. `carried` are more columns to bring along. #}
{% macro _read_batch(load, body, carried=[]) %}
    {% set source %}select {{ highwater._project(load.columns + carried, 'source') }}
    from (
        {{ body }}
    ) as source_rows{% endset %}

    {# A whole source is compared by checksums first, and only the buckets that differ are staged. #}
    {% if load.running and load.whole and load.trusted and load.mirrors and not (load.reads_files or load.unfilled) %}
        {% set load.totals = highwater._compare_buckets(load, '(' ~ source ~ ')', '(' ~ highwater._stored_rows(load, load.current) ~ ')') %}
        {% set load.scope = load.totals.scope %}
        {% set source = 'select * from (' ~ source ~ ') as whole_source where ' ~ load.scope %}
    {% endif %}

    {# A first build is not copied twice where the engine can read the same rows again. A view cannot hold a PIVOT. #}
    {% set in_place = not (load.target or load.reads_files or 'pivot' in body | lower) and highwater._engine_has('stable_reads') %}
    {{ return(highwater._step(load, 'batch', source, 'view' if in_place else 'table')) }}
{% endmacro %}
