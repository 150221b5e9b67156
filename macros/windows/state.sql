{# Where the last load left off, as far as the log and the table agree on it:
     last              the log's latest row for the table, or none
     logged            its settings, or {}
     columns           the table's columns
     is_new            there is no table, or only an empty one with no log
     is_adopted        the table has no log
     is_rekeyed        it was loaded by another key
     is_trusted        it is as this model's last load left it
     is_large          it is trusted, and known to have 500,000 rows or more
     doubt             why it cannot be carried on from, or none
     stamp, watermark  where to carry on from, or none
     is_stamp_checked  the data has shown that the stamp is the window's column
     wide_window       a condition for the stored rows in the window, if they are many
     latest_snapshot   for history, the time of the latest one, or none #}
{% macro _read_state(run, spec, select) %}
    {% set last = none if run.is_unit_test else highwater._last_load(run.logged_name) %}
    {% set state = {
        "last": last,
        "logged": last.settings if last else {},
        "columns": [],
        "is_new": true,
        "is_adopted": false,
        "is_rekeyed": false,
        "is_trusted": false,
        "is_large": false,
        "doubt": none,
        "stamp": none,
        "watermark": none,
        "is_stamp_checked": false,
        "wide_window": none,
        "latest_snapshot": none,
    } %}
    {% if not run.table %} {{ return(state) }} {% endif %}

    {% if run.catalog %} {% set columns = highwater._align([], run.catalog.stored, none) %}
    {% else %} {% set columns = highwater._columns_of(run.prelude ~ "select * from " ~ run.table) %}
    {% endif %}
    {% set stamps = highwater._followable_stamps(
        select.window, spec.order, columns, select.unfiltered
    ) %}
    {% do state.update({"columns": columns, "is_new": false}) %}
    {% if state.last %}
        {% do state.update(highwater._resume(run, spec, select, state.last, stamps)) %}
    {% else %} {% do state.update(highwater._adopt(run, spec, select, stamps)) %}
    {% endif %}

    {% if spec.keeps_versions and not state.is_new %}
        {% do state.update({"latest_snapshot": highwater._latest_snapshot(run, state)}) %}
    {% endif %}
    {{ return(state) }}
{% endmacro %}


{# Takes the logged watermark, or gives the reason not to. #}
{% macro _resume(run, spec, select, last, stamps) %}
    {% set other_settings = "as the last load was of a sample or had other settings" %}
    {% set settings = highwater._settings(run.model, spec, select.window) %}
    {% if not highwater._has_same_settings(last, settings) %}
        {% set is_rekeyed = last.settings.get("key", spec.key) != spec.key %}
        {% set doubt = "as its unique_key has changed" if is_rekeyed else other_settings %}
        {{ return({"doubt": doubt, "is_rekeyed": is_rekeyed}) }}
    {% elif highwater._existing_beside(run.table, "unfinished") %}
        {{ return({"doubt": "as its last load did not finish"}) }}
    {% elif not select.window %}
        {{ return(highwater._resume_from(run, spec, select, last, none)) }}
        {% elif "window" not in last.settings %}
        {# That load saw no window, so the table has to give the watermark. #}
        {% set resumed = highwater._resume_from(run, spec, select, last, none) %}
        {{ return(dict(resumed, **highwater._own_watermark(run, select, stamps))) }}
    {% endif %}

    {# A load that has checked its stamp logs it. Any other is known by the mark that it left. #}
    {% set tried = namespace(resumed={"doubt": other_settings}) %}
    {% for stamp in stamps if stamp.type == last.watermark_type %}
        {% if stamp.sql == last.settings.get("stamp", stamp.sql) and not tried.resumed.is_trusted %}
            {% set tried.resumed = highwater._resume_from(run, spec, select, last, stamp) %}
        {% endif %}
    {% endfor %}
    {{ return(tried.resumed) }}
{% endmacro %}


{% macro _resume_from(run, spec, select, last, stamp) %}
    {% set watermark = last.watermark_after %}
    {% set has_watermark = stamp and watermark is not none %}
    {% set in_window, is_recent = "false", "false" %}
    {% if has_watermark and not run.options.backfill and highwater._engine_has("cheap_hashes") %}
        {% set start = highwater._window_start(stamp, watermark, select.window.shortest_lookback) %}
        {% set in_window = highwater._past(stamp, stamp.sql, start) %}
        {# To count the rows with no stamp too, DuckDB 1.5 would read every stamp. #}
        {% set is_recent = highwater._is_after(stamp, stamp.sql, start) %}
    {% endif %}

    {% set query %}
        select
            {{ highwater._table_marks(
                run.table, stamp, watermark, spec.reads == "changes", last.target_mark
            ) }},
            (select count(*) from {{ run.table }} where {{ is_recent }}) as window_rows
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% if not highwater._has_marks(found, last) %}
        {{ return({"doubt": "as the table is not as the last load left it"}) }}
    {% endif %}

    {% set resumed = {
        "is_trusted": true,
        "is_large": (found.target_rows or 0) >= 500000,
        "stamp": stamp,
        "watermark": watermark,
        "is_stamp_checked": "stamp" in last.settings,
        "wide_window": in_window if found.window_rows >= 100000 else none,
    } %}
    {% if has_watermark and not resumed.is_stamp_checked %}
        {{ return(dict(resumed, **highwater._checked_watermark(run, select, stamp, watermark))) }}
    {% endif %}
    {{ return(resumed) }}
{% endmacro %}


{# A table with no log carries on from its own greatest stamp, or gives the reason not to. #}
{% macro _adopt(run, spec, select, stamps) %}
    {% set adopted = {"is_adopted": not run.is_unit_test} %}
    {% set any_row = run.prelude ~ "select 1 from " ~ run.table %}
    {% if not highwater._has_rows(any_row) %} {{ return(dict(adopted, is_new=true)) }}
    {% elif not spec.mirrors and not run.is_unit_test %}
        {# Its rows do not tell which events it has seen, or how old it is. #}
        {{ return(dict(adopted, doubt="as the table has no log")) }}
    {% elif not select.window %} {{ return(adopted) }}
    {% endif %}
    {{ return(dict(adopted, **highwater._own_watermark(run, select, stamps))) }}
{% endmacro %}


{% macro _own_watermark(run, select, stamps) %}
    {% if not stamps %}
        {{ return({"doubt": "as the table lacks the watermark's column", "is_trusted": false}) }}
    {% endif %}
    {% set stamp = stamps[0] %}
    {% set query %}
        {{ run.prelude }}
        select
            {{ highwater._stamp_text(stamp, highwater._greatest_stamp(stamp, run.started_at)) }}
                as watermark
        from {{ run.table }}
    {% endset %}
    {% set watermark = highwater._query(query)[0].watermark %}
    {% if not run.is_unit_test %}
        {% set watermark = highwater._greatest_sound_id(stamp, run.table, watermark) %}
    {% endif %}
    {% if watermark is none %} {{ return({"stamp": stamp}) }} {% endif %}
    {{ return(highwater._checked_watermark(run, select, stamp, watermark)) }}
{% endmacro %}


{% macro _checked_watermark(run, select, stamp, watermark) %}
    {% set verdict = highwater._judge_watermark(run, select, stamp, watermark) %}
    {% if verdict == "ahead" %}
        {% set doubt = "as the table's " ~ stamp.sql ~ " is ahead of the source" %}
        {{ return({"doubt": doubt, "is_trusted": false, "watermark": none}) }}
    {% endif %}
    {{ return({"stamp": stamp, "watermark": watermark, "is_stamp_checked": verdict == "reached"}) }}
{% endmacro %}


{# The log knows of snapshots that changed nothing. If it is in doubt, the table has to tell. #}
{% macro _latest_snapshot(run, state) %}
    {% if state.is_trusted and state.watermark %} {{ return(state.watermark) }}
    {% elif state.last and not state.last.filled %}
        {# No file had told its columns yet. #}
        {{ return(none) }}
    {% elif not highwater._is_history(state.columns) %}
        {% call highwater._refuse() %}
            its table exists but is no history: it lacks checksum, from_ts or until_ts.
            Rename that table, or give the model another alias.
        {% endcall %}
    {% endif %}
    {% set span = highwater._history_span(run.table, run.prelude) %}
    {{ return(span.latest if span else none) }}
{% endmacro %}
