{# Most runs of most models have nothing to load. If the last load has checked the same SQL and
   columns, one query can show that. Any doubt is left to the load itself. #}
{# The columns of the table and of the SELECT, and the views under it; see the engines' `catalog`.
   It is none unless the last load ran the same SQL. #}
{% macro _read_catalog(run, select) %}
    {% if not (run.table and highwater._has_loaded(run.text_hash)) %} {{ return(none) }} {% endif %}
    {% set wide_open = ["true"] * highwater._marked_calls(select.windowed) | length %}
    {% set sql = highwater._subquery(highwater._runnable(select, select.windowed, wide_open)) %}
    {% set query = "select * from " ~ sql ~ " as model_rows" %}
    {% set views = highwater._possible_views(highwater._upstream()) %}
    {{ return(highwater._engine("catalog", run.table, query, views)) }}
{% endmacro %}


{# The outcome of a load that has nothing to write, or none if it may have. #}
{% macro _idle_outcome(run, spec, select) %}
    {% if not run.catalog %} {{ return(none) }} {% endif %}
    {% set last = highwater._last_load(run.logged_name) %}
    {% if not highwater._may_be_idle(run, select, last) %} {{ return(none) }} {% endif %}

    {% set filled = highwater._named(run.catalog.stored, last.filled) %}
    {% set columns = highwater._align([], filled, none) %}
    {% set stamp = highwater._checked_stamp(last, columns) %}
    {% set state = {"last": last, "stamp": stamp, "watermark": last.watermark_after} %}
    {% set no_changes = {"is_complete": true, "follows": [], "scopes": []} %}
    {% set plan = highwater._plan(run, spec, select, state, no_changes, none) %}
    {% if plan.mode != "incremental" %} {{ return(none) }} {% endif %}

    {% set positions = {} if spec.reads == "periodically" else highwater._unchanged_parents(last) %}
    {% if positions is none %} {{ return(none) }} {% endif %}

    {% set reading = highwater._read_window(run, select, state, plan) %}
    {% set load = {
        "run": run, "spec": spec, "select": select, "state": state, "plan": plan, "reading": reading
    } %}
    {% set found = highwater._query(highwater._idle_query(load, columns))[0] %}
    {% if found.differs or not highwater._has_marks(found, last) %} {{ return(none) }} {% endif %}

    {% do highwater._show_reading(plan, reading) %}
    {% set entry = highwater._load_entry(load, {
        "stamp": stamp,
        "watermark_after": last.watermark_after,
        "marks": highwater._literal(last.target_rows) ~ ", " ~ highwater._literal(last.target_mark),
        "definition": dict(last.settings, inputs=positions) if positions else last.settings,
        "filled": last.filled,
        "counts": {"read": found.row_count},
    }) %}
    {{ return({"rows": highwater._no_rows(run), "entry": entry, "indexes": []}) }}
{% endmacro %}


{% macro _may_be_idle(run, select, last) %}
    {% set has_written = last.rows_inserted or last.rows_updated or last.rows_deleted %}
    {% if has_written and (last.target_rows or last.rows_read) >= 500000 %}
        {# It is likely to write again, and a second look at its source would not be cheap. #}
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


{# The table's marks, and whether the window `differs` from the stored rows in it. #}
{% macro _idle_query(load, columns) %}
    {% set table, stamp, last = load.run.table, load.state.stamp, load.state.last %}
    {% set marks = highwater._table_marks(
        table, stamp, last.watermark_after, load.spec.reads == "changes", last.target_mark
    ) %}
    {% if not stamp %} {{ return("select false as differs, 0 as row_count, " ~ marks) }} {% endif %}

    {% set compared = highwater._without(columns, highwater._named(columns, load.spec.ignore)) %}
    {% set source %}
        (
            select
                {%- for column in compared %}
                cast({{ column.quoted }} as {{ column.type }}) as {{ column.quoted }}
                {{- "," if not loop.last }}
                {%- endfor %}
            from {{ highwater._subquery(load.reading.sql) }} as source_rows
        )
    {% endset %}
    {% set lookback = load.select.window.lookback %}
    {% set start = highwater._window_start(stamp, last.watermark_after, lookback) %}
    {% set has_flag = "_deleted_at" not in last.filled
        and highwater._named(load.run.catalog.stored, ["_deleted_at"]) %}
    {% set stored %}
        (
            select * from {{ table }}
            where {{ highwater._is_after(stamp, stamp.sql, start) }}
                and not {{ highwater._is_after(stamp, stamp.sql, last.watermark_after) }}
                {% if has_flag %} and _deleted_at is null {% endif %}
        )
    {% endset %}
    {% set query %}
        select
            source.total <> stored.total or source.row_count <> stored.row_count as differs,
            source.row_count,
            {{ marks }}
        from ({{ highwater._checksum_query(source, compared) }}) as source
        cross join ({{ highwater._checksum_query(stored, compared) }}) as stored
    {% endset %}
    {{ return(query) }}
{% endmacro %}
