{# Aggregates over one part of the source: its rows, its greatest stamp and its rows in the
   future. #}
{% macro _part_totals(stamp, now) %}
    {% set totals %}
        count(*) as row_count,
        {% if stamp %}
            {{ highwater._greatest_stamp(stamp, now) }} as greatest_stamp,
        {% endif %}
        {% if stamp and stamp.type != "id" %}
            {{ highwater._count_if(stamp.sql ~ " > " ~ highwater._time_as_stamp(stamp, now)) }}
        {% else %}
            0
        {% endif %}
        as future_count
    {% endset %}
    {{ return(totals) }}
{% endmacro %}


{# Aggregates that add up the parts. #}
{% macro _summed_totals(stamp) %}
    {% set totals %}
        coalesce(sum(row_count), 0) as row_count,
        {% if stamp %}
            {{ highwater._stamp_text(stamp, "max(greatest_stamp)") }} as greatest_stamp,
        {% endif %}
        coalesce(sum(future_count), 0) as future_count
    {% endset %}
    {{ return(totals) }}
{% endmacro %}


{% macro _totals_of(row) %}
    {{ return({
        "read": row.row_count | int,
        "future": row.future_count | int,
        "greatest": row.get("greatest_stamp", none),
    }) }}
{% endmacro %}
