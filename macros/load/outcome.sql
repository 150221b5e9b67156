{# What a load leaves for dbt and the post-hook:
     rows     a query for the rows that dbt is to write
     entry    for the log and the load's line; see logs/write.sql
     indexes  the expressions to index, if the table is new or has changed #}
{% macro _outcome(load, rows, batch, counts, watermark) %}
    {% set state, stamp, shape = load.state, load.stamp, load.shape %}
    {% set earliest = counts.get("earliest", none) %}
    {% set entry = highwater._load_entry(load, {
        "stamp": stamp,
        "watermark_after": watermark.value,
        "definition": highwater._definition(load, stamp if watermark.is_checked else none),
        "filled": highwater._lower_names(shape.selected),
        "counts": dict(counts, delete_events=batch.delete_events, **batch.totals),
        "lateness": earliest and highwater._stamp_distance(stamp, earliest, state.watermark),
    }) %}
    {{ return({"rows": rows, "entry": entry, "indexes": highwater._indexes(load)}) }}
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
        notes=load.plan.notes + load.reading.notes,
        landings=[] if load.run.is_trial else load.reading.landings
    ))) }}
{% endmacro %}


{# What the next load and the data tests must know of this one. A sample vouches for nothing. #}
{% macro _definition(load, checked_stamp) %}
    {% if load.run.is_trial %} {{ return(none) }} {% endif %}
    {% set definition = highwater._settings(load.run.model, load.spec, load.select.window) %}
    {% do definition.update({"filtered": load.select.is_filtered}) %}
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
