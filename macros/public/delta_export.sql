{% macro delta_export(
    table=none, timestamp_from=none, timestamp_until=none, path=none, relation=none
) %}
    {% if not table or timestamp_from is none or (path is none) == (relation is none) %}
        {% call highwater._refuse() %}
            delta_export needs `table`, `timestamp_from`, and either `path` (a Parquet file)
            or `relation` (a table).
        {% endcall %}
    {% endif %}
    {% set start = highwater._parse_time(timestamp_from, "`timestamp_from`") %}
    {% set end = none if timestamp_until is none
        else highwater._parse_time(timestamp_until, "`timestamp_until`") %}
    {% if end and end <= start %}
        {% call highwater._refuse() %}
            the range from {{ start }} until {{ end }} is empty.
            `timestamp_until` is not part of it, and must be the later.
        {% endcall %}
    {% endif %}

    {% set history = highwater._find_history(table) %}
    {% set columns = highwater._history_columns(history) %}
    {% set gaps = highwater._gaps(history, highwater._loaded_manifests(history)) %}
    {% if gaps %} {% do highwater._refuse(highwater._describe_gaps(history, gaps)) %} {% endif %}

    {% set coverage = highwater._coverage(history, start, end) %}
    {% set since = highwater._time_literal(start) %}
    {% set before = highwater._time_literal(coverage.covers_until) %}
    {# The versions opened or closed in the range. A closing after it belongs to a later delta. #}
    {% set rows %}
        select
            {{ highwater._list(highwater._without(columns, [{"name": "until_ts"}])) }},
            case when until_ts < {{ before }} then until_ts end as until_ts
        from {{ history }}
        where (from_ts >= {{ since }} and from_ts < {{ before }})
            or (until_ts >= {{ since }} and until_ts < {{ before }})
    {% endset %}
    {% set contents = dict(
        coverage,
        format_version=1,
        origin=history.schema ~ "." ~ history.identifier,
        timestamp_from=start,
        timestamp_until=end
    ) %}
    {% set manifest = highwater._with_checksum(contents, highwater._subquery(rows), columns) %}

    {% if path %} {% set delta = highwater._write_delta_file(path, rows, columns, manifest) %}
    {% else %} {% set delta = highwater._write_delta_tables(relation, rows, manifest) %}
    {% endif %}
    {% do highwater._verify_delta(delta) %}
    {% do highwater._commit() %}

    {% set line %}
        highwater: {{ table }} exported {{ highwater._plural(manifest.row_count, "version") }},
        from {{ start }} until {{ end or "now" }}, to {{ delta.name }}.
    {% endset %}
    {% do log(highwater._one_line(line), info=true) %}
{% endmacro %}
