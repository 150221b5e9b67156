{# Each delta says how many events its origin had before each of its ends. Wherever a mirror falls
   further behind those counts, a range is missing, whatever the reason. Wherever it gets ahead, it
   has a `surplus`. Returns those ranges. #}
{% macro _gaps(mirror) %}
    {% set log = highwater._log_table('delta') %}
    {% if not highwater._exists(log) %}
        {{ return([]) }}
    {% endif %}

    {% set expected = {} %}
    {% for delta in highwater._query('select * from ' ~ log ~ ' where relation = ' ~ highwater._literal(highwater._relation_name(mirror)) ~ ' order by loaded_at') %}
        {% do expected.setdefault(delta.origin_start, 0) %}
        {% do expected.update({delta.covers_from: delta.events_before, delta.covers_until: delta.events_through}) %}
    {% endfor %}
    {% set times = expected | list | sort %}
    {% set found = highwater._events_before(mirror, times) if times else [] %}

    {% set gaps = [] %}
    {% for time in times if time != times[0] %}
        {% set start = times[loop.index0] %}
        {% set lacking = (expected[time] - expected[start]) - (found[loop.index] - found[loop.index0]) %}
        {% if lacking %}
            {% set adjoins = gaps and gaps[-1].end == start and gaps[-1].surplus == (lacking < 0) %}
            {% do gaps.append({'start': gaps.pop().start if adjoins else start, 'end': time, 'surplus': lacking < 0}) %}
        {% endif %}
    {% endfor %}
    {{ return(gaps) }}
{% endmacro %}


{# For each of the ascending `times`, the count of openings and closings before it. #}
{% macro _events_before(history, times) %}
    {% set query %}
        select moment, count(*) as events
        from (select from_ts as moment from {{ history }} union all select until_ts from {{ history }} where until_ts is not null) as events
        group by moment
        order by moment desc
    {% endset %}
    {% set pending, counts, total = highwater._query(query), [], namespace(events=0) %}
    {% for time in times %}
        {% for _ in range(pending | length) %}
            {% if pending[-1].moment >= time %}
                {% break %}
            {% endif %}
            {% set total.events = total.events + pending.pop().events %}
        {% endfor %}
        {% do counts.append(total.events) %}
    {% endfor %}
    {{ return(counts) }}
{% endmacro %}


{% macro _describe_gaps(mirror, gaps) -%}
    {%- set surplus = gaps | selectattr('surplus') | first -%}
    {%- if surplus -%}
        {{ mirror.identifier }} has versions from {{ surplus.start }} until {{ surplus.end }} that its origin has not, as when the origin
        {{- ' ' }}was restored from a backup. Drop the mirror, and load a delta of the whole history.
    {%- else -%}
        {{ mirror.identifier }} has a gap. Export and load what is missing:
        {%- for gap in gaps %} {timestamp_from: '{{ gap.start }}', timestamp_until: '{{ gap.end }}'}{{ ',' if not loop.last }}{% endfor %}
    {%- endif -%}
{%- endmacro %}
