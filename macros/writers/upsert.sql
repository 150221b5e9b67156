{% macro _upsert_changes(load, batch) %}
    {% set shape = load.shape %}
    {% set checks = highwater._tie_checks(shape, batch) %}
    {% set present %}
        select {{ highwater._list(shape.columns) }}, false as _hw_gone
        from {{ highwater._latest_rows(load, batch) }} as latest
    {% endset %}

    {% if not load.run.table %}
        {% set sql = highwater._first_rows(load, highwater._subquery(present)) %}
        {{ return(highwater._changes(
            {"sql": sql, "checks": checks, "row_count": batch.key_count}
        )) }}
    {% elif load.plan.reads == "everything" %}
        {% set stored = highwater._stored_state(load, batch.scope) %}
        {% set all_keys %}
            {{ present }}
            union all
            {{ highwater._absent_rows(load, stored, batch.rows) }}
        {% endset %}
        {% set incoming = highwater._step(load.workspace, "incoming", all_keys) %}
    {% else %}
        {% set in_batch = highwater._has_key_in(shape.key, "stored_rows", batch.rows) %}
        {% set stored = highwater._stored_state(load, in_batch) %}
        {% set incoming = highwater._step(load.workspace, "incoming", present) %}
    {% endif %}

    {% set is_stale = highwater._is_stale(load, batch.rows) if shape.order else "false" %}
    {% set sql = highwater._differing_rows(load, incoming, stored, shape.compared, is_stale) %}
    {{ return(highwater._changes({"sql": sql, "checks": checks, "matches_keys": true})) }}
{% endmacro %}


{# The stored rows that the source lacks. If they stay, only the doubled ones need writing. #}
{% macro _absent_rows(load, stored, batch_rows) %}
    {% set are_gone = load.plan.infers_deletes and load.spec.deletes != "keep" %}
    select
        {{ highwater._list(load.shape.columns) }},
        {% if are_gone %} true as _hw_gone
        {% else %} not ({{ load.shape.current }}) as _hw_gone
        {% endif %}
    from {{ stored }} as stored
    where
        not {{ highwater._has_key_in(load.shape.key, "stored", batch_rows) }}
        {% if not are_gone %} and _hw_doubled {% endif %}
{% endmacro %}


{# Whether an incoming row is an old version, to be skipped. A whole read copies the source row even
   if its version is older. #}
{% macro _is_stale(load, batch_rows) %}
    {% set shape = load.shape %}
    {% set reads_everything = load.plan.reads == "everything" %}
    {% set knows_files = load.select.reads_files and highwater._named(shape.selected, ["_file"]) %}
    {% set is_older = highwater._is_older(shape.order, "incoming", "stored") %}
    {% set zone = load.select.window.timezone if load.select.window else "UTC" %}
    {% set first = shape.order[0] %}
    {% set version = highwater._stamp("stored." ~ first.quoted, first.type, zone) %}

    {% if knows_files and not (reads_everything and load.spec.deletes == "hard") %}
        {# A file decides about its own rows, but not about those of a file that was cleared
           away. #}
        {{ is_older }} and stored._file not in (select _file from {{ batch_rows }})
    {% elif reads_everything %} false
    {% elif not version.type or version.type == "id" or load.plan.reads == "range" %} {{ is_older }}
    {% else %}
        {# A stamp still in the future at the last load does not count, or no correction could
           land. #}
        {% set last_loaded_at = (load.state.last or load.run).started_at %}
        {{ is_older }}
        and {{ version.sql }} <= {{ highwater._time_as_stamp(version, last_loaded_at) }}
    {% endif %}
{% endmacro %}
