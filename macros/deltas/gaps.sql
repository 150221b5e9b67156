{# Each delta says how many openings and closings its origin had before each of its ends. Wherever
   a mirror falls further behind those counts, a range is missing, whatever the reason. Wherever it
   gets ahead, the range `is_surplus`. Returns those ranges, by the mirror's `rows` and the
   `manifests` of its deltas. #}
{% macro _gaps(rows, manifests) %}
    {% set expected = {} %}
    {% for manifest in manifests %}
        {% do expected.update({manifest.origin_start: expected.get(manifest.origin_start, 0)}) %}
        {% do expected.update({manifest.covers_from: manifest.events_before}) %}
        {% do expected.update({manifest.covers_until: manifest.events_through}) %}
    {% endfor %}
    {% if not expected %} {{ return([]) }} {% endif %}
    {% set times = expected | list | sort %}
    {% set found = dict(zip(times, highwater._events_before(rows, times))) %}

    {% set gaps = [] %}
    {% for start, end in zip(times, times[1:]) %}
        {% set lacking = (expected[end] - expected[start]) - (found[end] - found[start]) %}
        {% set gap = {"start": start, "end": end, "is_surplus": lacking < 0} %}
        {% set adjoins = gaps and gaps[-1].end == start %}
        {% if lacking and adjoins and gaps[-1].is_surplus == gap.is_surplus %}
            {% do gaps.append(dict(gap, start=gaps.pop().start)) %}
        {% elif lacking %} {% do gaps.append(gap) %}
        {% endif %}
    {% endfor %}
    {{ return(gaps) }}
{% endmacro %}


{# What the delta log kept of the manifests that a mirror was loaded from, oldest first. #}
{% macro _loaded_manifests(mirror) %}
    {% set log = highwater._log_table("delta") %}
    {% if not highwater._exists(log) %} {{ return([]) }} {% endif %}
    {% set query %}
        select * from {{ log }}
        where relation = {{ highwater._literal(highwater._logged_name(mirror)) }}
        order by loaded_at
    {% endset %}
    {% set manifests = [] %}
    {% for row in highwater._query(query) %}
        {% do manifests.append(dict(
            row,
            origin_start=row.origin_start | string,
            covers_from=row.covers_from | string,
            covers_until=row.covers_until | string
        )) %}
    {% endfor %}
    {{ return(manifests) }}
{% endmacro %}


{# For each of `times`, the count of openings and closings before it. #}
{% macro _events_before(history, times) %}
    {% set query %}
        select marks.place, coalesce(sum(moments.events), 0) as events
        from (
            values
                {%- for time in times %}
                ({{ loop.index }}, {{ highwater._time_literal(time) }}){{ "," if not loop.last }}
                {%- endfor %}
        ) as marks (place, moment)
        left join (
            select moment, count(*) as events
            from (
                select from_ts as moment from {{ history }} as opened
                union all
                select until_ts from {{ history }} as closed where until_ts is not null
            ) as all_events
            group by moment
        ) as moments on moments.moment < marks.moment
        group by marks.place
        order by marks.place
    {% endset %}
    {{ return(highwater._query(query) | map(attribute="events") | map("int") | list) }}
{% endmacro %}


{% macro _describe_gaps(mirror, gaps) %}
    {% set surplus = gaps | selectattr("is_surplus") | list %}
    {% set description %}
        {% if surplus %}
            {{ mirror.identifier }} has versions from {{ surplus[0].start }} until
            {{ surplus[0].end }} that its origin has not, as when the origin was restored from a
            backup. Rename the mirror, and load a delta of the whole history.
        {% else %}
            {{ mirror.identifier }} has a gap. Export and load what is missing:
            {% for gap in gaps %}
                {timestamp_from: '{{ gap.start }}', timestamp_until: '{{ gap.end }}'}
                {{- "," if not loop.last }}
            {% endfor %}
        {% endif %}
    {% endset %}
    {{ return(highwater._one_line(description)) }}
{% endmacro %}
