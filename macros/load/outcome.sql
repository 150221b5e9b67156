{# What a load leaves for dbt and the post-hook:
     rows     a query for the rows that dbt is to write
     entry    for the log and the load's line; see logs/write.sql
     indexes  the expressions to index, if the table is new or has changed #}
{% macro _outcome(load, rows, batch, staged) %}
    {% set state, stamp, shape, counts = load.state, load.stamp, load.shape, staged.counts %}
    {% set earliest = counts.get("earliest", none) %}
    {% set checked_stamp = stamp if load.watermark.is_checked else none %}
    {% set entry = highwater._load_entry(load, {
        "stamp": stamp,
        "watermark_after": load.watermark.value,
        "least": state.last.target_mark if highwater._keeps_mark(load, counts) else none,
        "definition": highwater._definition(load, checked_stamp, staged.strays),
        "filled": highwater._lower_names(shape.selected),
        "counts": dict(counts, delete_events=batch.delete_events, **batch.totals),
        "notes": highwater._count_notes(load, batch, staged),
        "warning": highwater._count_warning(counts),
        "drift": staged.drift,
        "lateness": earliest and highwater._stamp_distance(stamp, earliest, state.watermark),
    }) %}
    {{ return({"rows": rows, "entry": entry, "indexes": highwater._indexes(load)}) }}
{% endmacro %}


{# Whether the table's greatest stamp can hardly have fallen, so that older rows need not be
   searched for it. If it has, the next run finds the table changed, and reads everything. #}
{% macro _keeps_mark(load, counts) %}
    {% if load.plan.reads != "window" or counts.deleted %} {{ return(false) }}
    {% elif not (load.state.is_trusted and load.state.watermark) %} {{ return(false) }}
    {% endif %}
    {% set has_moved = load.watermark.value != load.state.watermark %}
    {{ return((has_moved or not counts.updated) and not highwater._has_writing_hook(model)) }}
{% endmacro %}


{% macro _count_notes(load, batch, staged) %}
    {% set counts, strays = staged.counts, staged.strays %}
    {% set notes %}
        {% if highwater._is_far_beyond(load.stamp, batch.totals.greatest, load.watermark.value) %}
            The watermark stays at {{ load.watermark.value }}, as {{ batch.totals.greatest }} is far
            beyond it and may be a mistake.
        {% endif %}
        {% if batch.replaces_table %}
            It replaced all {{ highwater._plural(counts.replaced, "row") }}, as that is faster than
            comparing so many changes.
        {% endif %}
        {% if counts.kept %}
            It kept {{ highwater._plural(counts.kept, "row") }}
            {{ "that `frozen` covers" if load.spec.frozen else "that the source lacks" }}.
        {% endif %}
        {% if counts.older %}
            It skipped {{ highwater._plural(counts.older, "new event") }} older than the stored row.
        {% endif %}
        {% if strays %}
            It repaired {{ highwater._plural(strays, "row") }} that `follows` did not reach.
        {% endif %}
    {% endset %}
    {{ return([notes]) }}
{% endmacro %}


{% macro _count_warning(counts) %}
    {% set warning %}
        {% if counts.older and not (counts.inserted or counts.updated or counts.deleted) %}
            wrote nothing, because its new events are older than its rows. Late or replayed events
            do no harm. If the feed's sequence has started again, as after a failover, add a
            constant to the sequence of the events since then, in the SELECT.
        {% endif %}
    {% endset %}
    {{ return(warning | trim) }}
{% endmacro %}


{% macro _outcome_with_no_rows(load) %}
    {% set entry = highwater._load_entry(load, {"definition": highwater._definition(load)}) %}
    {{ return({"rows": highwater._no_rows(load.run), "entry": entry, "indexes": []}) }}
{% endmacro %}


{% macro _load_entry(load, facts) %}
    {{ return(highwater._log_entry(dict(
        facts,
        model=load.run.model,
        table=this,
        writer=load.spec.writer,
        load_number=highwater._next_load_number(load.state.last),
        started_at=load.run.started_at,
        mode=load.plan.mode,
        window=load.select.window,
        follows_changes=load.spec.reads == "changes",
        watermark_before=load.state.watermark,
        description=load.reading.description,
        notes=load.plan.notes + load.reading.notes + facts.get("notes", []),
        landings=[] if load.run.is_trial else load.reading.landings
    ))) }}
{% endmacro %}


{# What the next load looks rows up by. #}
{% macro _indexes(load) %}
    {% set shape = load.shape %}
    {% set stored_types = shape.table_columns | map(attribute="stored") | list %}
    {% set is_altered = stored_types != shape.table_columns | map(attribute="type") | list %}
    {% set has_new_follows = load.survey.follows and load.survey.may_be_edited %}
    {% if load.plan.is_trusted and not (is_altered or has_new_follows) %}
        {{ return([]) }}
    {% endif %}

    {% set key = shape.key if load.spec.matches_nulls else shape.merge_key %}
    {% set others = [load.stamp.sql] if load.stamp else [] %}
    {% for follow in load.survey.follows %}
        {% do others.append(highwater._group_columns(follow, shape.columns)[0].quoted) %}
    {% endfor %}
    {% if not key %} {{ return(others | unique | list) }} {% endif %}
    {{ return([highwater._list(key)] + others | unique | reject("eq", key[0].quoted) | list) }}
{% endmacro %}


{% macro _show_reading(plan, reading) %}
    {% set heading %}
        highwater ran this SELECT for its {{ plan.mode }} load ({{ reading.description }}),
        and wrote the rows that differ from the table.
    {% endset %}
    {% set comment = highwater._as_comment(highwater._one_line(heading)) %}
    {% do highwater._rewrite_compiled_file(comment ~ "\n" ~ reading.sql) %}
{% endmacro %}
