{# An entry is all that the logs and the load's line say of one load. `fields` are added to these,
   and must give `model`, `table`, `writer`, `load_number`, `started_at`, `mode` and
   `description`. `least` is as for _table_marks, and `marks` is its SQL if they are known. #}
{% macro _log_entry(fields) %}
    {% set entry = {
        "window": none,
        "stamp": none,
        "follows_changes": false,
        "watermark_before": none,
        "watermark_after": none,
        "least": none,
        "marks": none,
        "lateness": none,
        "drift": none,
        "definition": none,
        "filled": [],
        "notes": [],
        "warning": none,
        "landings": [],
    } %}
    {% do entry.update(fields) %}

    {% set given = fields.get("counts", {}) %}
    {% set counts = {} %}
    {% for name in [
        "read", "inserted", "updated", "deleted", "delete_events", "future", "late", "missed"
    ] %}
        {% do counts.update({name: given.get(name, 0) | int}) %}
    {% endfor %}
    {% set unwritten = counts.read - counts.inserted - counts.updated - counts.delete_events %}
    {{ return(dict(entry, counts=dict(counts, skipped=[unwritten, 0] | max))) }}
{% endmacro %}


{# The load's row holds the next watermark. A file counts as loaded once its own row follows. #}
{% macro _write_log(entry) %}
    {% do highwater._forget_last_load(highwater._logged_name(entry.table)) %}
    {% do highwater._engine("append", highwater._load_log_statement(entry)) %}
    {% for landing in entry.landings if landing.changed_files %}
        {% do highwater._run(highwater._file_log_statement(entry, landing)) %}
    {% endfor %}
{% endmacro %}


{% macro _load_log_statement(entry) %}
    {% set counts, window = entry.counts, entry.window or {} %}
    {% set row = {
        "model": entry.model,
        "relation": highwater._logged_name(entry.table),
        "load_number": entry.load_number,
        "invocation_id": invocation_id,
        "writer": entry.writer,
        "mode": entry.mode,
        "watermark_column": window.get("column", none),
        "watermark_type": entry.stamp.type if entry.stamp else none,
        "watermark_before": entry.watermark_before,
        "watermark_after": entry.watermark_after,
        "lookback": window.get("lookback", none),
        "rows_read": counts.read,
        "rows_inserted": counts.inserted,
        "rows_updated": counts.updated,
        "rows_deleted": counts.deleted,
        "rows_skipped": counts.skipped,
        "delete_events": counts.delete_events,
        "rows_future": counts.future,
        "rows_late": counts.late,
        "rows_missed": counts.missed,
        "rows_drifted": entry.drift,
        "reading": entry.description,
        "definition": tojson(entry.definition) if entry.definition else none,
        "model_columns": tojson(entry.filled),
    } %}
    {% set lateness = none if entry.lateness is none else entry.lateness | string %}
    {% if lateness and lateness | length > 38 %} {% set lateness = "9" * 38 %} {% endif %}

    {% set insert %}
        insert into {{ highwater._log_table("load") }} (
            {{ row | list | join(", ") }},
            max_lateness, started_at, finished_at, target_rows, target_mark
        )
        select
            {%- for value in row.values() %}
            {{ highwater._literal(value) }},
            {%- endfor %}
            cast({{ highwater._literal(lateness) }} as decimal(38, 0)),
            {{ highwater._time_literal(entry.started_at) }},
            {{ highwater._time_literal(highwater._now()) }},
            {{ entry.marks or highwater._table_marks(
                entry.table, entry.stamp, entry.watermark_after, entry.follows_changes, entry.least
            ) }}
    {% endset %}
    {{ return(insert) }}
{% endmacro %}


{# The new and changed files, as they were when listed. One that is gone is logged with no size, so
   that it is read if it comes back. #}
{% macro _file_log_statement(entry, landing) %}
    {% set path = highwater._with_slashes("path") %}
    {% set insert %}
        insert into {{ highwater._log_table("file") }} by name
        select
            {{ highwater._literal(entry.model) }} as model,
            {{ highwater._literal(highwater._logged_name(entry.table)) }} as relation,
            {{ entry.load_number }} as load_number,
            {{ highwater._literal(invocation_id) }} as invocation_id,
            {{ highwater._time_literal(highwater._now()) }} as loaded_at,
            {{ highwater._literal(landing.pattern) }} as pattern,
            path,
            coalesce(
                day,
                nullif(array_to_string(regexp_extract_all({{ path }}, '(\w+=[^/]*)/', 1), '/'), '')
            ) as partition,
            size_bytes,
            modified_at,
            coalesce(counted.row_count, 0) as row_count,
            {{ highwater._literal(landing.file_columns) }} as file_columns
        from (
            select unnest(
                from_json(
                    {{ highwater._literal(tojson(landing.changed_files)) }},
                    '[{"path": "text", "day": "text", "size_bytes": "int8", "modified_at": "text"}]'
                ),
                recursive := true
            )
        ) as files
        left join (
            select _file, count(*) as row_count from {{ landing.rows }} group by _file
        ) as counted on counted._file = files.path
    {% endset %}
    {{ return(insert) }}
{% endmacro %}
