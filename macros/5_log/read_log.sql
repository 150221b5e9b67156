{# Each table's latest load, with `reconciled_at`: when the whole source was last read, or failing
   that, when the log began. #}
{% macro _latest_loads(condition='true') -%}
    {%- set whole = "mode in ('initial', 'reconcile', 'full_refresh')" -%}
    select * from (
        select
            *,
            row_number() over (partition by relation order by load_number desc) as recency,
            count(case when {{ whole }} then 1 end) over (partition by relation) as whole_reads,
            coalesce(
                max(case when {{ whole }} then started_at end) over (partition by relation),
                min(started_at) over (partition by relation)
            ) as reconciled_at
        from {{ highwater.load_log() }}
        where {{ condition }}
    ) as loads
    where recency = 1
{%- endmacro %}


{% macro _last_load(relation_name) %}
    {% if not highwater._exists(highwater.load_log()) %}
        {{ return(none) }}
    {% endif %}
    {{ return(highwater._query(highwater._latest_loads('relation = ' ~ highwater._literal(relation_name))) | first | default(none)) }}
{% endmacro %}


{# What a load notes of the table that it leaves, so that the next can tell a truncated or restored
   one: its row count, unless that takes a scan, and its greatest stamp up to the watermark. #}
{% macro _table_state(load, relation, watermark) -%}
    {%- set stamp = load.stamp if watermark is not none else none -%}
    {% if stamp and not highwater._engine_has('cheap_count') -%} null
    {%- else -%} (select count(*) from {{ relation }})
    {%- endif %} as target_rows,
    {% if stamp -%} (
        select {{ highwater._stamp_text(stamp, 'mark') }}
        from (select max({{ stamp.sql }}) as mark from {{ relation }} where {{ stamp.sql }} <= {{ highwater._stamp_literal(stamp, watermark) }}) as marked
    )
    {%- else -%} null
    {%- endif %} as target_mark
{%- endmacro %}


{% macro _load_number(load) %}
    {{ return(load.last.load_number + 1 if load.last else 1) }}
{% endmacro %}
