{# What a load leaves for dbt and the post-hook:
     rows     a query for the rows that dbt is to write
     entry    for the log and the load's line; see logs/write.sql
     indexes  the expressions to index, if the table is new or has changed #}
{% macro _outcome(load, rows, batch, staged, watermark) %}
    {% set state, stamp, shape, counts = load.state, load.stamp, load.shape, staged.counts %}
    {% set earliest = counts.get("earliest", none) %}
    {% set entry = highwater._load_entry(load, {
        "stamp": stamp,
        "watermark_after": watermark.value,
        "definition": highwater._definition(load, stamp if watermark.is_checked else none),
        "filled": highwater._lower_names(shape.selected),
        "counts": dict(counts, delete_events=batch.delete_events, **batch.totals),
        "notes": highwater._count_notes(counts),
        "warning": highwater._count_warning(counts),
        "lateness": earliest and highwater._stamp_distance(stamp, earliest, state.watermark),
    }) %}
    {{ return({"rows": rows, "entry": entry, "indexes": highwater._indexes(load)}) }}
{% endmacro %}


{% macro _count_notes(counts) %}
    {% set notes %}
        {% if counts.kept %}
            It kept {{ highwater._plural(counts.kept, "row") }} that the source lacks.
        {% endif %}
        {% if counts.older %}
            It skipped {{ highwater._plural(counts.older, "new event") }} older than the stored row.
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
    {% set entry = highwater._load_entry(load, {"definition": highwater._definition(load, none)}) %}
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
        watermark_before=load.state.watermark,
        description=load.reading.description,
        notes=load.plan.notes + load.reading.notes + facts.get("notes", []),
        landings=[] if load.run.is_trial else load.reading.landings
    ))) }}
{% endmacro %}


{# What the next load and the data tests must know of this one. A sample vouches for nothing. #}
{% macro _definition(load, checked_stamp) %}
    {% if load.run.is_trial %} {{ return(none) }} {% endif %}
    {% set definition = highwater._settings(load.run.model, load.spec, load.select.window) %}
    {% do definition.update({"filtered": load.select.is_filtered}) %}
    {% if load.survey.fingerprint %}
        {% do definition.update({"logic": load.survey.fingerprint}) %}
    {% endif %}
    {% if load.survey.positions %}
        {# A backfill reads no window, so what the inputs have changed is still to be read. #}
        {% set last = load.state.last if load.plan.reads == "range" else none %}
        {% set positions = last.settings.get("inputs", {}) if last else load.survey.positions %}
        {% do definition.update({"node": model.unique_id, "inputs": positions}) %}
    {% endif %}
    {% if checked_stamp %} {% do definition.update({"stamp": checked_stamp.sql}) %} {% endif %}
    {% if not load.select.knows_window %} {% do definition.pop("window") %} {% endif %}
    {{ return(definition) }}
{% endmacro %}


{# What the next load looks rows up by. #}
{% macro _indexes(load) %}
    {% set columns = load.shape.table_columns %}
    {% set stored_types = columns | map(attribute="stored") | list %}
    {% set is_altered = stored_types != columns | map(attribute="type") | list %}
    {% if load.plan.is_trusted and not is_altered %} {{ return([]) }} {% endif %}

    {% set key = load.shape.merge_key %}
    {% if load.stamp and load.stamp.sql != key[0].quoted %}
        {{ return([highwater._list(key), load.stamp.sql]) }}
    {% endif %}
    {{ return([highwater._list(key)]) }}
{% endmacro %}
