{# Each delta says how many events its origin had before each of its ends. Wherever a mirror falls
   further behind those counts, a range is missing, whatever the reason. Returns (from, until) pairs. #}
{% macro _gaps(mirror) %}
    {% set log = highwater._log_table('delta') %}
    {% if not highwater._exists(log) %}
        {{ return([]) }}
    {% endif %}

    {% set expected = {} %}
    {% for delta in highwater._rows('select * from ' ~ log ~ ' where relation = ' ~ highwater._literal(highwater._relation_name(mirror))) %}
        {% do expected.setdefault(delta.origin_start, 0) %}
        {% do expected.update({delta.covers_from: delta.events_before, delta.covers_until: delta.events_through}) %}
    {% endfor %}
    {% set times = expected | list | sort %}
    {% set found = highwater._events_before(mirror, times) if times else [] %}

    {% set gaps = [] %}
    {% for time in times %}
        {% if not loop.first and expected[time] - found[loop.index0] > expected[loop.previtem] - found[loop.index0 - 1] %}
            {% set adjoins = gaps and gaps[-1][1] == loop.previtem %}
            {% do gaps.append((gaps.pop()[0] if adjoins else loop.previtem, time)) %}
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
    {% set pending, counts, total = highwater._rows(query), [], namespace(events=0) %}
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
    {{ mirror.identifier }} has a gap. Export and load what is missing:
    {%- for start, end in gaps %} {timestamp_from: '{{ start }}', timestamp_until: '{{ end }}'}{{ ',' if not loop.last }}{% endfor %}
{%- endmacro %}
