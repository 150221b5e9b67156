{# Most runs of most models have nothing to load. If the last load has checked the same SQL and
   columns, one query can show that. Any doubt is left to the load itself. #}
{# The columns of the table and of the SELECT, and the views under it; see the engines' `catalog`.
   It is none unless the last load ran the same SQL. #}
{% macro _read_catalog(run, select) %}
    {% if not (run.table and highwater._has_loaded(run.text_hash)) %} {{ return(none) }} {% endif %}
    {% set wide_open = highwater._wide_open(select.windowed) %}
    {% set sql = highwater._subquery(highwater._runnable(select, select.windowed, wide_open)) %}
    {% set query = "select * from " ~ sql ~ " as model_rows" %}
    {% set views = highwater._possible_views(highwater._upstream()) %}
    {{ return(highwater._engine("catalog", run.table, query, views)) }}
{% endmacro %}


{# Returns the `outcome` of a load that has nothing to write. If it may have, the window's rows may
   be staged already, and that relation is returned as the `batch`. #}
{% macro _look_for_work(run, spec, select) %}
    {% if not run.catalog %} {{ return({}) }} {% endif %}
    {% set last = highwater._last_load(run.logged_name) %}
    {% if not highwater._may_be_idle(run, select, last) %} {{ return({}) }} {% endif %}

    {% set own = highwater._bookkeeping(spec, run.catalog.offered, run.catalog.stored) %}
    {% set stored = run.catalog.stored | rejectattr("name", "in", own | list) | list %}
    {% set columns = highwater._align(run.catalog.offered, stored, none) %}
    {% set stamp = highwater._checked_stamp(last, columns) %}
    {% set state = {"last": last, "stamp": stamp, "watermark": last.watermark_after} %}
    {% set no_changes = {"is_complete": true, "follows": [], "scopes": []} %}
    {% set plan = highwater._plan(run, spec, select, state, no_changes, none) %}
    {% if plan.mode != "incremental" %} {{ return({}) }} {% endif %}

    {% set positions = {} if spec.reads == "periodically" else highwater._unchanged_parents(last) %}
    {% if positions is none %} {{ return({}) }} {% endif %}

    {% set reading = highwater._read_window(run, select, state, plan) %}
    {% set load = {
        "run": run, "spec": spec, "select": select, "state": state, "plan": plan, "reading": reading
    } %}
    {% set rows = highwater._source_rows({"columns": columns}, reading.sql) if stamp %}
    {% set batch = highwater._step(highwater._real_workspace(), "window", rows, "table") if stamp %}
    {% set found = highwater._query(highwater._idle_query(load, batch, columns, own))[0] %}
    {% if found.differs or not highwater._has_marks(found, last) %}
        {{ return({"batch": batch or none}) }}
    {% endif %}

    {% do highwater._show_reading(plan, reading) %}
    {% set entry = highwater._load_entry(load, {
        "stamp": stamp,
        "watermark_after": last.watermark_after,
        "marks": highwater._literal(last.target_rows) ~ ", " ~ highwater._literal(last.target_mark),
        "definition": dict(last.settings, inputs=positions) if positions else last.settings,
        "filled": last.filled,
        "counts": {"read": found.row_count},
    }) %}
    {{ return({"outcome": {"rows": highwater._no_rows(run), "entry": entry, "indexes": []}}) }}
{% endmacro %}


{% macro _may_be_idle(run, select, last) %}
    {% set has_written = last.rows_inserted or last.rows_updated or last.rows_deleted %}
    {% if has_written and (last.target_rows or last.rows_read) >= 500000 %}
        {# It is likely to write again, and its window may be too wide to stage. #}
        {{ return(false) }}
    {% elif last.settings.get("idle", none) != highwater._idle_hash(run, select, run.catalog) %}
        {{ return(false) }}
    {% elif highwater._followers(run.logged_name) %}
        {# The record of changes may be due to be started or pruned. #}
        {% set has_record = highwater._existing_beside(this, "changes") %}
        {% if has_written or not has_record %} {{ return(false) }}
        {% endif %}
    {% endif %}
    {% for kind in ["unfinished", "absent"] if highwater._existing_beside(this, kind) %}
        {{ return(false) }}
    {% endfor %}
    {{ return(not highwater._has_writing_hook(model)) }}
{% endmacro %}


{# Where each highwater table that the model reads now stands, or none if one has changed. #}
{% macro _unchanged_parents(last) %}
    {% set seen, positions = last.settings.get("inputs", {}), {} %}
    {% for parent in highwater._upstream() %}
        {% set parent_last = highwater._parent_load(parent) %}
        {% if parent_last %}
            {% set position = seen.get(parent_last.relation, {}) %}
            {% set read = position.get("load", none) %}
            {% set changes = highwater._recorded_changes(parent, parent_last, read, []) %}
            {% if changes.status != "unchanged" %} {{ return(none) }} {% endif %}
            {% set number = parent_last.load_number | int %}
            {% do positions.update({parent_last.relation: dict(position, load=number)}) %}
        {% endif %}
    {% endfor %}
    {{ return(positions if positions | length == seen | length else none) }}
{% endmacro %}


{# The table's marks, and whether the window's `batch` `differs` from the stored rows in it. #}
{% macro _idle_query(load, batch, columns, own) %}
    {% set table, stamp, last = load.run.table, load.state.stamp, load.state.last %}
    {% set marks = highwater._table_marks(
        table, stamp, last.watermark_after, load.spec.reads == "changes", last.target_mark
    ) %}
    {% if not stamp %} {{ return("select false as differs, 0 as row_count, " ~ marks) }} {% endif %}

    {% set selected = columns | selectattr("source") | list %}
    {% set compared = highwater._without(selected, highwater._named(selected, load.spec.ignore)) %}
    {% set lookback = load.select.window.lookback %}
    {% set start = highwater._window_start(stamp, last.watermark_after, lookback) %}
    {% set stored %}
        (
            select * from {{ table }}
            where {{ highwater._is_after(stamp, stamp.sql, start) }}
                and not {{ highwater._is_after(stamp, stamp.sql, last.watermark_after) }}
                {% if "_deleted_at" in own %} and _deleted_at is null {% endif %}
        )
    {% endset %}
    {% set query %}
        select
            batch.total <> stored.total or batch.row_count <> stored.row_count as differs,
            batch.row_count,
            {{ marks }}
        from ({{ highwater._checksum_query(batch, compared) }}) as batch
        cross join ({{ highwater._checksum_query(stored, compared) }}) as stored
    {% endset %}
    {{ return(query) }}
{% endmacro %}
