{# Decides how much this load reads, from the log, the table and the run's flags. #}
{% macro _choose_window(load) %}
    {% set load.definition = highwater._definition(load) %}
    {% set load.last = none if load.unit_test else highwater._last_load(load.relation) %}

    {% if not load.target %}
        {% set load.mode, load.whole = 'full_refresh' if load.replaced else 'initial', true %}
        {{ return(none) }}
    {% endif %}

    {% set load.stored_columns = highwater._engine('describe', load.prelude ~ 'select * from ' ~ load.target) %}
    {% set stamp = highwater._find_stamp(load, load.stored_columns, load.target) if load.window else none %}
    {% set load.stamp = stamp if stamp and stamp.type else none %}
    {% set load.mode = 'incremental' %}
    {% set doubt = highwater._resume(load) if load.last else highwater._adopt(load) %}

    {% set backfill, by_id = load.options.backfill, load.stamp is not none and load.stamp.type == 'id' %}
    {% set load.asked = load.options.full_refresh or load.options.reconcile %}
    {% set due = load.last and load.period is not none
        and (load.started_at - load.last.reconciled_at).total_seconds() >= load.period %}

    {% if load.mode == 'initial' %}
        {% set load.whole = true %}
    {% elif load.writer == 'history' %}
        {% set load.mode, load.whole = 'full_refresh' if load.options.full_refresh else 'incremental', true %}
    {% elif load.asked or doubt %}
        {% do highwater._read_everything(load, doubt) %}
    {% elif backfill and (load.stamp or load.reads_files) and backfill.ids == by_id %}
        {% set load.mode = 'backfill' %}
    {% elif highwater._is_hash_diff(load) %}
        {% set load.mode, load.whole, load.infers_deletes = 'reconcile', true, not load.adopting %}
    {% elif due %}
        {% do highwater._read_everything(load) %}
    {% elif load.writer == 'reload' %}
        {% set load.idle, load.window_text = true, 'no reload due' %}
    {% endif %}

    {% if backfill and load.filtered and load.mode == 'incremental' %}
        {% do load.notes.append('The backfill range does not suit this model, so it loaded as usual.') %}
    {% endif %}
{% endmacro %}


{% macro _is_hash_diff(spec) %}
    {{ return(spec.writer == 'upsert' and not spec.version and not spec.filtered) }}
{% endmacro %}


{% macro _read_everything(load, reason=none) %}
    {% set load.mode = 'full_refresh' if load.options.full_refresh or load.writer == 'reload' else 'reconcile' %}
    {% set load.whole, load.idle = true, false %}
    {% set load.infers_deletes = load.asked or (load.period is not none and not load.adopting) %}
    {% if load.window and not load.asked and highwater._reads_itself(highwater._render_as(namespace(probing=true, windows=[]), true)) %}
        {# The model may carry values forward from its own table. Only the user may have those reset. #}
        {% set load.keeps_state, load.infers_deletes = true, false %}
        {% do load.notes.append('It reads its own table, so deletes wait for a reconcile that you ask for.') %}
    {% endif %}
    {% if reason %}
        {% set load.trusted, load.window_text = false, 'whole source, ' ~ reason %}
    {% endif %}
{% endmacro %}


{# What a watermark depends on. When any of it changes, the logged one is not this model's own. #}
{% macro _definition(load) %}
    {{ return(tojson({
        'model': load.model,
        'writer': load.writer,
        'key': load.key_names,
        'order': load.version or load.sequence or [],
        'deletes': load.deletes,
        'window': [load.window.column, load.window.timezone] if load.window else none,
    }, sort_keys=true)) }}
{% endmacro %}


{# Takes the logged watermark, or returns the reason not to. #}
{% macro _resume(load) %}
    {% set last = load.last %}
    {% if last.definition != load.definition or (load.window and last.watermark_type != (load.stamp or {}).get('type')) %}
        {% set load.rekeyed = last.definition and fromjson(last.definition).key != load.key_names %}
        {{ return('as the last load was of a sample or had other settings') }}
    {% endif %}

    {% set window = 'false' %}
    {% if load.stamp and last.watermark_after is not none and not load.options.backfill and highwater._engine_has('cheap_hashes') %}
        {% set window = highwater._past(load.stamp, load.stamp.sql, highwater._window_start(load.stamp, last.watermark_after, load.window)) %}
    {% endif %}
    {% set state = highwater._query(
        'select ' ~ highwater._table_state(load, load.target, last.watermark_after)
        ~ ', (select count(*) from ' ~ load.target ~ ' where ' ~ window ~ ') as window_rows'
    )[0] %}
    {% if (state.target_rows, state.target_mark) != (last.target_rows, last.target_mark) %}
        {{ return('as the table is not as the last load left it') }}
    {% endif %}
    {% set load.watermark, load.trusted = last.watermark_after, true %}
    {% set load.wide_window = window if state.window_rows >= 100000 else none %}
    {{ return(none) }}
{% endmacro %}


{# A table with no log carries on from its own greatest stamp, or returns the reason not to. #}
{% macro _adopt(load) %}
    {% set load.adopting = not load.unit_test %}
    {% set query %}
        {{ load.prelude }}select
            count(*) as row_count,
            {{ highwater._stamp_text(load.stamp, highwater._greatest_stamp(load)) if load.stamp else 'null' }} as watermark
        from {{ load.target }}
    {% endset %}
    {% set table = highwater._query(query)[0] %}
    {% set load.watermark = table.watermark %}

    {% if table.row_count == 0 %}
        {% set load.mode = 'initial' %}
    {% elif load.adopting and (load.writer != 'upsert' or (load.window and not load.stamp)) %}
        {{ return('as the table has no log') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _greatest_stamp(load) -%}
    max(case when {{ highwater._believable(load.stamp, load.started_at) }} then {{ load.stamp.sql }} end)
{%- endmacro %}
