{% macro delta_export(
    table=none, timestamp_from=none, timestamp_until=none, path=none, relation=none
) %}
    {% if not table or timestamp_from is none or (path is none) == (relation is none) %}
        {% call highwater._refuse() %}
            delta_export needs `table`, `timestamp_from`, and either `path` (a Parquet file)
            or `relation` (a table).
        {% endcall %}
    {% endif %}
    {% set range = highwater._export_range(timestamp_from, timestamp_until) %}

    {% set history = highwater._find_history(table) %}
    {% set columns = highwater._history_columns(history) %}
    {% set gaps = highwater._gaps(history, highwater._loaded_manifests(history)) %}
    {% if gaps %} {% do highwater._refuse(highwater._describe_gaps(history, gaps)) %} {% endif %}

    {% set coverage = highwater._coverage(history, range.start, range.end) %}
    {% set end = coverage.covers_until %}
    {% set rows = highwater._versions_between(history, columns, range.start, end) %}
    {% set contents = dict(
        coverage,
        format_version=1,
        origin=history.schema ~ "." ~ history.identifier,
        timestamp_from=range.start,
        timestamp_until=range.end
    ) %}
    {% set manifest = highwater._with_checksum(contents, highwater._subquery(rows), columns) %}

    {% if path %} {% set delta = highwater._write_delta_file(path, rows, columns, manifest) %}
    {% else %} {% set delta = highwater._write_delta_tables(relation, rows, manifest) %}
    {% endif %}
    {% do highwater._verify_delta(delta) %}
    {% do highwater._commit() %}

    {% set line %}
        highwater: {{ table }} exported {{ highwater._plural(manifest.row_count, "version") }},
        from {{ range.start }} until {{ range.end or "now" }}, to {{ delta.name }}.
    {% endset %}
    {% do log(highwater._one_line(line), info=true) %}
{% endmacro %}


{% macro _export_range(timestamp_from, timestamp_until) %}
    {% set start = highwater._parse_time(timestamp_from, "`timestamp_from`") %}
    {% if timestamp_until is none %} {{ return({"start": start, "end": none}) }} {% endif %}

    {% set end = highwater._parse_time(timestamp_until, "`timestamp_until`") %}
    {% if end <= start %}
        {% call highwater._refuse() %}
            the range from {{ start }} until {{ end }} is empty.
            `timestamp_until` is not part of it, and must be the later.
        {% endcall %}
    {% endif %}
    {{ return({"start": start, "end": end}) }}
{% endmacro %}


{# The versions opened or closed in a range. A closing after it belongs to a later delta. #}
{% macro _versions_between(history, columns, start, end) %}
    {% set since, before = highwater._time_literal(start), highwater._time_literal(end) %}
    select
        {{ highwater._list(highwater._without(columns, [{"name": "until_ts"}])) }},
        case when until_ts < {{ before }} then until_ts end as until_ts
    from {{ history }}
    where
        (from_ts >= {{ since }} and from_ts < {{ before }})
        or (until_ts >= {{ since }} and until_ts < {{ before }})
{% endmacro %}
