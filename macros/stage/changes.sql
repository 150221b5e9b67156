{# Runs a writer's checks, then stages its changes and counts them. Returns `rows` and `counts`. #}
{% macro _stage_changes(load, batch, changes) %}
    {% if changes.matches_keys and (load.state.is_adopted or load.state.is_rekeyed) %}
        {% do highwater._check_stored_keys(load) %}
    {% endif %}
    {% for check in changes.checks %} {% do highwater._enforce(check) %} {% endfor %}
    {% if changes.row_count is not none %}
        {{ return(highwater._pass_new_rows(load, batch, changes)) }}
    {% endif %}

    {% set rows = highwater._step(load.workspace, "changes", changes.sql, "table") %}
    {% set counts = highwater._count_changes(load, changes, rows) %}
    {% if counts.repeats %} {% do highwater._check_not_doubled(load, rows) %} {% endif %}
    {% if changes.stored and (counts.updated or counts.deleted) %}
        {% do highwater._check_kept_rows(load, changes.stored, rows) %}
    {% endif %}
    {% set is_guarded = load.survey.is_guarded and not load.spec.frozen %}
    {% set lost = counts.deleted - counts.inserted %}
    {% if lost > 0 and (counts.collapsed or (load.spec.mirrors and not is_guarded)) %}
        {# Only as many rows are counted as it takes to see that the table keeps half of them. #}
        {% set current = highwater._stored_rows(load.shape, load.run.table, load.shape.current) %}
        {% set before = highwater._count_rows(current ~ " limit " ~ (2 * lost) | int) %}
        {% do highwater._check_mass_delete(load, before, before - lost, counts.collapsed) %}
    {% endif %}
    {% if counts.kept and counts.inserted and changes.matches_keys %}
        {% do highwater._check_not_rekeyed(load, batch, changes.kept, rows, counts) %}
    {% endif %}
    {# A column that holds the run's time would have made most of the batch differ. #}
    {% set most_differ = (counts.inserted + counts.updated) * 2 >= batch.key_count %}
    {% if most_differ and (counts.updated or counts.deleted) %}
        {% do highwater._check_run_stamps(load, rows) %}
    {% endif %}
    {{ return({"rows": rows, "counts": counts}) }}
{% endmacro %}


{# When every row is written, there is nothing to stage or count again. #}
{% macro _pass_new_rows(load, batch, changes) %}
    {% set rows = highwater._step(load.workspace, "changes", changes.sql) %}
    {% set replaced = load.run.table if changes.replaces_all else load.run.replaced %}
    {% set before = highwater._count_rows("select 1 from " ~ replaced) if replaced else 0 %}
    {% if not load.survey.is_guarded %}
        {% do highwater._check_mass_delete(load, before, changes.row_count) %}
    {% endif %}
    {% if batch.replaces_table %} {% do highwater._check_run_stamps(load, rows) %} {% endif %}
    {{ return({
        "rows": rows,
        "counts": {"inserted": changes.row_count, "updated": 0, "deleted": 0, "replaced": before},
    }) }}
{% endmacro %}


{# The copies of a doubled key that are dropped are `collapsed`, and count as deleted too. #}
{% macro _count_changes(load, changes, rows) %}
    {# Rows behind an id that has proved to be a stray were not late. #}
    {% set was_stray = (load.stamp or {}).type == "id"
        and (load.watermark.value or 0) | int < (load.state.watermark or 0) | int %}
    {% set has_lateness = load.plan.is_trusted and load.plan.reads != "range" and not was_stray
        and not load.plan.reason and load.stamp and load.state.watermark is not none %}
    {% set query %}
        select
            {% if has_lateness %}
                {{ highwater._lateness_totals(load) }},
            {% endif %}
            {{ highwater._count_if("_hw_action = 'insert'") }} as inserted,
            {{ highwater._count_if("_hw_action = 'update'") }} as updated,
            {{ highwater._count_if("_hw_action = 'delete'") }} as deleted,
            {{ highwater._count_if("_hw_action = 'stale'") }} as stale,
            {% if not load.shape.matches_nulls %}
                count(*) - count(distinct ({{ highwater._list(load.shape.merge_key) }})) as repeats,
            {% endif %}
            {% for name in ["kept", "older"] if changes[name] %}
                (select count(*) from ({{ changes[name] }}) as counted) as {{ name }},
            {% endfor %}
            {{ highwater._count_if("_hw_doubled") }} as doubled
        from {{ rows }}
    {% endset %}
    {% set counts = highwater._query(query)[0] %}
    {% if not counts.doubled %} {{ return(counts) }} {% endif %}

    {% set doubled = "(select * from " ~ rows ~ " where _hw_doubled)" %}
    {% set is_copy = highwater._has_key_in(load.shape.key, "stored_rows", doubled) %}
    {% set copies = highwater._stored_rows(load.shape, load.run.table, is_copy) %}
    {% set collapsed = highwater._count_rows(copies) - counts.doubled %}
    {{ return(dict(counts, collapsed=collapsed, deleted=counts.deleted + collapsed)) }}
{% endmacro %}


{# The rows that came behind the watermark, those of them that the window would not have held, and
   the earliest stamp among them. #}
{% macro _lateness_totals(load) %}
    {% set stamp, watermark = load.stamp, load.state.watermark %}
    {% set start = highwater._window_start(stamp, watermark, load.select.window.lookback) %}
    {% set is_late %}
        _hw_arrived
        and {{ highwater._believable(stamp, load.run.started_at) }}
        and {{ stamp.sql }} <= {{ highwater._stamp_literal(stamp.type, watermark) }}
    {% endset %}
    {% set was_missed %}
        {{ "true" if load.plan.reads == "everything" else "false" }}
        and {{ is_late }}
        and {{ stamp.sql }} <= {{ highwater._stamp_literal(stamp.type, start) }}
    {% endset %}
    {% set earliest %}
        min(case when {{ is_late }} then {{ stamp.sql }} end)
    {% endset %}
    {{ highwater._count_if(is_late) }} as late,
    {{ highwater._count_if(was_missed) }} as missed,
    {{ highwater._stamp_text(stamp, earliest) }} as earliest
{% endmacro %}
