{# Aggregates over the changes: the rows that came behind the watermark, those that the window
   would not have held, and the earliest stamp among them. #}
{% macro _lateness_totals(load) -%}
    {%- set stamp = load.stamp -%}
    {%- set late = '_hw_arrived and ' ~ highwater._believable(stamp, load.started_at)
        ~ ' and ' ~ stamp.sql ~ ' <= ' ~ highwater._stamp_literal(stamp, load.watermark) -%}
    {%- set start = highwater._stamp_literal(stamp, highwater._window_start(stamp, load.watermark, load.window)) -%}
    {{ highwater._count_if(late) }} as late,
    {{ highwater._count_if(late ~ ' and ' ~ stamp.sql ~ ' <= ' ~ start) if load.whole else 0 }} as missed,
    {{ highwater._stamp_text(stamp, 'min(case when ' ~ late ~ ' then ' ~ stamp.sql ~ ' end)') }} as earliest
{%- endmacro %}


{% macro _note_stamps(load, counts, lateness) %}
    {% if counts.future %}
        {% do load.notes.append('{:,} stamped in the future, which did not move the watermark.'.format(counts.future)) %}
    {% endif %}
    {% if counts.missed %}
        {% do load.notes.append('{:,} came too late for the lookback; lookback={} would have caught them.'.format(
            counts.missed, highwater._lookback_for(lateness, load.stamp.type)
        )) %}
    {% endif %}
{% endmacro %}


{# A lookback, as a user would write it, that is longer than this lateness. #}
{% macro _lookback_for(lateness, watermark_type) %}
    {% if watermark_type == 'id' %}
        {{ return((lateness | int + 1) | string) }}
    {% endif %}
    {% set unit, seconds = ('minute', 60) if lateness < 3600 else ('hour', 3600) if lateness < 172800 else ('day', 86400) %}
    {% set count = lateness | int // seconds + 1 %}
    {{ return("'" ~ count ~ ' ' ~ unit ~ ('s' if count > 1 else '') ~ "'") }}
{% endmacro %}
