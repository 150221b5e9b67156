{# One pass over the batch: counts it, refuses NULL keys and finds the next watermark.
   `load.has_repeats` tells whether two rows may be alike in `identity`. #}
{% macro _check_batch(load, batch, identity) %}
    {% if not load.running %}
        {% set load.has_repeats = true %}
        {{ return(none) }}
    {% endif %}

    {% set counting = highwater._engine('count_keys', identity) %}
    {% set query %}
        select {{ highwater._sum_totals(load) }}, sum(key_count) as key_count, sum(null_keys) as null_keys
        from (
            select
                {{ highwater._totals(load) }},
                {{ counting['count'] }} as key_count,
                {{ highwater._count_if(highwater._any_null(load.key)) if load.key else 0 }} as null_keys
            from (select *{{ ', ' ~ highwater._engine('row_hash', load.compared) ~ ' as _hw_hash' if not load.key }} from {{ batch }}) as batch
            {{ 'group by ' ~ counting.by if counting.by }}
        ) as parts
    {% endset %}
    {% set staged = highwater._query(query)[0] %}
    {% set totals = load.totals or staged %}

    {% if staged.null_keys %}
        {% do highwater._refuse_null_keys(load, batch, staged.null_keys) %}
    {% endif %}
    {% set load.key_count = staged.key_count | int %}
    {% set load.has_repeats = load.key_count != staged.row_count | int %}
    {% do load.counts.update({'read': totals.row_count | int, 'future': totals.future_count | int}) %}
    {% if load.stamp and not load.trial %}
        {% do highwater._advance_watermark(load, totals.greatest_stamp) %}
    {% endif %}
{% endmacro %}


{# Aggregates for a part of the source, and below, their sums. #}
{% macro _totals(load) -%}
    {%- set stamp = load.stamp -%}
    count(*) as row_count,
    {{ highwater._greatest_stamp(load) if stamp else 0 }} as greatest_stamp,
    {{ highwater._count_if(stamp.sql ~ ' > ' ~ highwater._stamp_literal(stamp, highwater._in_zone(stamp, load.started_at)))
        if stamp and stamp.type != 'id' else 0 }} as future_count
{%- endmacro %}


{% macro _sum_totals(load) -%}
    sum(row_count) as row_count,
    {{ highwater._stamp_text(load.stamp, 'max(greatest_stamp)') if load.stamp else 'null' }} as greatest_stamp,
    sum(future_count) as future_count
{%- endmacro %}
