{# Returns a row for each key that differs, with its `_status`. 'deleted' alone is only a warning. #}
{% test matches_source(model, source=none, live=false) %}
    {{ config(error_if="> 0 and count(case when _status <> 'deleted' then 1 end) > 0") }}
    {% if source is none %}
        {{ exceptions.raise_compiler_error("highwater.matches_source needs the argument `source`, such as source: ref('stg_orders').") }}
    {% endif %}

    {% set differences = highwater._differences(model, source, live) if execute and highwater._is_testing() else none %}
    {{ differences or '-- highwater compares checksums first, and lists keys only if they differ.\nselect cast(null as varchar) as _status where false' }}
{% endtest %}


{% macro _is_testing() %}
    {{ return(flags.WHICH in ['test', 'build', 'retry', 'show'] and not highwater._is_trial()) }}
{% endmacro %}


{# A query for the keys that differ, or none if there are none. It also prints them. #}
{% macro _differences(table, source, live) %}
    {% set load = highwater._comparison(table, source) %}
    {% if load.writer == 'reload' and load.last and load.last.mode == 'incremental' %}
        {% do log('highwater: ' ~ load.model ~ ' was not reloaded by its last run, so it is not compared.', info=true) %}
        {{ return(none) }}
    {% endif %}

    {% set expected = highwater._expected_rows(load) %}
    {% set stored = highwater._step(load, 'stored', highwater._stored_rows(load, load.current)) %}
    {% set totals = highwater._compare_buckets(load, expected, stored) %}

    {# Equal checksums would hide a key that both sides double. A table as highwater left it has none. #}
    {% set as_loaded = load.last and (load.current != 'true' or load.last.target_rows in [none, totals.stored_count | int]) %}
    {% set doubled = not as_loaded and load.key and highwater._repeated('(' ~ highwater._stored_rows(load, load.current) ~ ')', load.key) %}
    {% set scope = 'true' if doubled else totals.scope %}
    {% if scope == 'false' %}
        {{ return(none) }}
    {% endif %}

    {% set expected = highwater._step(load, 'expected', 'select * from ' ~ expected ~ ' where ' ~ scope) %}
    {% if load.key %}
        {% set expected = highwater._step(load, 'newest', highwater._newest(load, expected, ties=true)) %}
    {% endif %}
    {% set stored = highwater._step(load, 'found', 'select * from ' ~ stored ~ ' where ' ~ scope) %}
    {% set differences = highwater._step(load, 'differences', highwater._statuses(load, expected, stored, highwater._awaited(load) if live else 'false')) %}

    {% if highwater._report_differences(load, differences, expected, stored) %}
        {# Failures first, or a `limit` on the test could leave only warnings. #}
        {{ return(highwater._with_steps(load, 'select * from ' ~ differences ~ " order by _status = 'deleted'")) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _statuses(load, expected, stored, awaited) -%}
    {%- set key = load.key or load.compared -%}
    {%- set select = highwater._comparable_list(key, named=true) ~ ', ' ~ highwater._engine('row_hash', load.compared) ~ ' as _hw_hash' -%}
    {%- set in_source, in_table = 'sum(_hw_in_source)', 'sum(1 - _hw_in_source)' -%}
    select * from (
        select
            {{ highwater._list(key) }},
            case
                when {{ in_table }} > {{ 1 if load.key else 'greatest(' ~ in_source ~ ', 1)' }} then 'doubled'
                when {{ in_source }} = 0 then {{ 'null' if load.deletes == 'keep' and load.writer != 'history' or awaited == 'true' else "'deleted'" }}
                when bool_or(_hw_awaited) then null
                when {{ in_table }} < {{ 1 if load.key else in_source }} then 'missing'
                when min(_hw_hash) <> max(_hw_hash) then 'different'
            end as _status
        from (
            select {{ select }}, 1 as _hw_in_source, {{ awaited }} as _hw_awaited from {{ expected }}
            union all
            select {{ select }}, 0, false from {{ stored }}
        ) as both_sides
        group by {{ highwater._list(key) }}
    ) as statuses
    where _status is not null
{%- endmacro %}


{# For `live`: whether the next run will read this source row. #}
{% macro _awaited(load) %}
    {% if not load.filtered and load.writer != 'reload' or load.writer == 'history' %}
        {{ return('true') }}
    {% endif %}
    {% set stamp = highwater._find_stamp(load, load.columns, '(select * from ' ~ load.source ~ ')') if load.window else none %}
    {% if not stamp %}
        {% do highwater._refuse("`live: true` needs the column of the model's since_watermark in `source`, to tell what the next run will read.") %}
    {% elif not load.last or load.last.watermark_after is none %}
        {{ return('true' if load.last else 'false') }}
    {% endif %}
    {% set start = highwater._window_start(stamp, load.last.watermark_after, load.window) %}
    {{ return(highwater._past(stamp, stamp.sql, start)) }}
{% endmacro %}
