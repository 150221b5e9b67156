{% macro delta_export(table=none, timestamp_from=none, timestamp_until=none, path=none, relation=none) %}
    {% if not table or timestamp_from is none or (path is none) == (relation is none) %}
        {% do highwater._refuse("delta_export needs `table`, `timestamp_from`, and either `path` (a Parquet file) or `relation` (a table).") %}
    {% endif %}
    {% set history = highwater._find_table(table) %}
    {% set start = highwater._parse_time(timestamp_from, '`timestamp_from`') %}
    {% set end = highwater._parse_time(timestamp_until, '`timestamp_until`') if timestamp_until is not none else none %}
    {% if end and end <= start %}
        {% do highwater._refuse("the range from " ~ start ~ " until " ~ end ~ " is empty. `timestamp_until` is not part of it, and must be the later.") %}
    {% endif %}

    {% set columns = highwater._history_columns(history) %}
    {% set gaps = highwater._gaps(history) %}
    {% if gaps %}
        {% do highwater._refuse(highwater._describe_gaps(history, gaps)) %}
    {% endif %}

    {% set coverage = highwater._coverage(history, start, end) %}
    {% set since, before = highwater._time_literal(start), highwater._time_literal(coverage.covers_until) %}
    {% set rows %}
        select
            {{ highwater._list(columns | rejectattr('name', '==', 'until_ts')) }},
            case when until_ts < {{ before }} then until_ts end as until_ts
        from {{ history }}
        where (from_ts >= {{ since }} and from_ts < {{ before }}) or (until_ts >= {{ since }} and until_ts < {{ before }})
    {% endset %}

    {% set manifest = highwater._with_checksum(dict(
        coverage,
        format_version=1,
        origin=history.schema ~ '.' ~ history.identifier,
        timestamp_from=start | string,
        timestamp_until=end and end | string
    ), '(' ~ rows ~ ')', columns) %}

    {% set delta = highwater._write_delta_file(path, rows, columns, manifest) if path else highwater._write_delta_table(relation, rows, manifest) %}
    {% do highwater._verify_delta(delta) %}
    {% do adapter.commit() %}
    {% do log('highwater: {} exported {:,} versions, from {} until {}, to {}.'.format(table, manifest.row_count, start, end or 'now', delta.name), info=true) %}
{% endmacro %}


{# What a delta vouches for: a range, cut short at the table's latest change because snapshots may
   still follow that, and how many events (openings and closings) the table has before each end. #}
{% macro _coverage(history, start, end) %}
    {% set span = highwater._query('select min(from_ts) as earliest, max(coalesce(until_ts, from_ts)) as latest from ' ~ history)[0] %}
    {% if span.earliest is none %}
        {% do highwater._refuse(history ~ " holds no versions yet, so there is nothing to export.") %}
    {% endif %}
    {% set horizon = span.latest + modules.datetime.timedelta(microseconds=1) %}
    {% set ends = [[start, horizon] | min, [end or horizon, horizon] | min] %}
    {% set events = highwater._events_before(history, ends) %}
    {{ return({
        'origin_start': span.earliest | string,
        'covers_from': ends[0] | string,
        'covers_until': ends[1] | string,
        'events_before': events[0],
        'events_through': events[1],
    }) }}
{% endmacro %}
