{# One id that is far too large would shut out every later row. Holding a watermark low is always
   safe, so it stays under such a gap until more than 100,000 rows lie beyond it.
   Returns the greatest id of `rows` that may be the watermark. `before` is the watermark that their
   window started from. With none they are the whole source, and most of them cannot be strays. #}
{% macro _greatest_sound_id(stamp, rows, greatest, before=none) %}
    {% if stamp.type != "id" or greatest is none %} {{ return(greatest) }}
    {% elif before is not none and not highwater._is_far_beyond(stamp, greatest, before) %}
        {{ return(greatest) }}
    {% endif %}

    {% set query %}
        with ids as (
            select {{ stamp.sql }} as id from {{ rows }} as stamped
            where {{ stamp.sql }} is not null
            {% if before is not none %}
                union all select {{ highwater._stamp_literal("id", before) }}
            {% endif %}
        ),

        -- No group is wide enough to hide a gap.
        by_size as (
            select min(id) as low, max(id) as high, count(*) as row_count
            from ids
            group by floor(2 * ln(greatest(cast(id as double precision), 1)))
        ),

        gaps as (
            select
                high,
                cast(lead(low) over (order by low) as double precision) as next_low,
                sum(row_count) over (order by low) as rows_below,
                sum(row_count) over () - sum(row_count) over (order by low) as rows_beyond
            from by_size
        )

        select {{ highwater._stamp_text(stamp, "min(high)") }} as held
        from gaps
        where next_low - high > abs(high) + 100.0
            and rows_beyond <= 100000
            {% if before is none %} and rows_beyond <= rows_below
            {% else %} and high >= {{ highwater._stamp_literal("id", before) }}
            {% endif %}
    {% endset %}
    {% set held = highwater._query(query)[0].held %}
    {{ return(greatest if held is none else held) }}
{% endmacro %}


{% macro _is_far_beyond(stamp, id, other) %}
    {% if not stamp or stamp.type != "id" or none in [id, other] %} {{ return(false) }} {% endif %}
    {{ return(id | int - other | int > other | int | abs + 100) }}
{% endmacro %}
