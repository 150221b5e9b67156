{# Writes the load's row, which holds the next watermark, and prints its line. #}
{% macro _log_load(load, relation=none) %}
    {% set counts = dict({'read': 0, 'inserted': 0, 'updated': 0, 'deleted': 0, 'delete_events': 0, 'future': 0, 'late': 0, 'missed': 0}, **load.counts) %}
    {% set lateness = highwater._stamp_distance(load.stamp, counts.earliest, load.watermark) if counts.earliest else none %}
    {% set skipped = [counts.read - counts.inserted - counts.updated - counts.delete_events, 0] | max %}
    {% set row = {
        'model': load.model,
        'relation': load.relation,
        'load_number': highwater._load_number(load),
        'invocation_id': invocation_id,
        'writer': load.writer,
        'mode': load.mode,
        'watermark_column': load.window.column if load.window else none,
        'watermark_type': load.stamp.type if load.stamp else none,
        'watermark_before': load.watermark,
        'watermark_after': load.next_watermark,
        'lookback': load.window.lookback if load.window else none,
        'rows_read': counts.read,
        'rows_inserted': counts.inserted,
        'rows_updated': counts.updated,
        'rows_deleted': counts.deleted,
        'rows_skipped': skipped,
        'delete_events': counts.delete_events,
        'rows_future': counts.future,
        'rows_late': counts.late,
        'rows_missed': counts.missed,
        'definition': load.definition if load.definition and not load.trial else none,
        'model_columns': tojson(load.columns | selectattr('source') | map(attribute='name') | map('lower') | list),
    } %}

    {% set insert %}
        insert into {{ highwater.load_log() }} ({{ row | join(', ') }}, max_lateness, started_at, finished_at, target_rows, target_mark)
        select
            {% for value in row.values() %}{{ highwater._literal(value) }}, {% endfor %}
            cast({{ highwater._literal(lateness and [lateness, 10 ** 38 - 1] | min | string) }} as decimal(38, 0)),
            {{ highwater._time_literal(load.started_at) }},
            {{ highwater._time_literal(highwater._now()) }},
            {{ highwater._table_state(load, relation or this, load.next_watermark) }}
    {% endset %}
    {% do highwater._engine('append', insert) %}
    {% if load.files and not load.trial %}
        {% do highwater._log_files(load) %}
    {% endif %}

    {% if counts.future or counts.missed %}
        {% do highwater._note_stamps(load, counts, lateness) %}
    {% endif %}
    {% do log('highwater: {} {} ({}): {:,} read, {:,} inserted, {:,} updated, {:,} deleted, {:,} skipped. {}'.format(
        load.model, load.mode, load.window_text or ('whole source' if load.whole else 'no watermark'),
        counts.read, counts.inserted, counts.updated, counts.deleted, skipped, load.notes | join(' ')
    ) | trim, info=true) %}
{% endmacro %}
