{# The versions that a snapshot opens and closes. A changed row's new version is an 'update' and its
   old one a 'close'. A new row is an 'insert', and a row that is gone a 'delete'. #}
{% macro _history_changes(load, batch) %}
    {% set shape, snapshot = load.shape, load.plan.snapshot %}
    {% set checks = [highwater._repeats_check(shape, batch.rows)] if batch.has_repeats else [] %}
    {% if not load.run.table %}
        {% set sql = highwater._opened_versions(shape, batch.rows, snapshot.time, "false") %}
        {% set row_count = (batch.totals or {}).read %}
        {{ return(highwater._changes({"sql": sql, "checks": checks, "row_count": row_count})) }}
    {% endif %}

    {% set in_scope = shape.current ~ " and " ~ batch.scope %}
    {% set current = highwater._stored_rows(shape, load.run.table, in_scope) %}
    {% set stored = highwater._step(load.workspace, "stored", current, "table") %}
    {% set opened = highwater._unmatched(shape, batch.rows, stored) %}
    {% set closed = highwater._unmatched(shape, stored, batch.rows) %}
    {% set has_predecessor = highwater._has_key_in(shape.key, "opened", stored) %}
    {% set has_successor = highwater._has_key_in(shape.key, "closed", batch.rows) %}
    {% set sql %}
        {{ highwater._opened_versions(shape, opened, snapshot.time, has_predecessor) }}
        union all
        select
            {{ highwater._list(shape.columns) }},
            checksum,
            from_ts,
            {{ highwater._time_literal(snapshot.time) }} as until_ts,
            case when {{ has_successor }} then 'close' else 'delete' end as _hw_action,
            false as _hw_arrived,
            false as _hw_doubled
        from {{ closed }} as closed
    {% endset %}

    {% if snapshot.is_replay %}
        {% set checks = checks + [highwater._replay_check(shape, sql, snapshot)] %}
    {% endif %}
    {{ return(highwater._changes({"sql": sql, "checks": checks, "stored": stored})) }}
{% endmacro %}


{% macro _opened_versions(shape, rows, time, has_predecessor) %}
    select
        {{ highwater._list(shape.columns) }},
        {{ highwater._checksum(shape.compared) }} as checksum,
        {{ highwater._time_literal(time) }} as from_ts,
        cast(null as timestamp(6)) as until_ts,
        case when {{ has_predecessor }} then 'update' else 'insert' end as _hw_action,
        false as _hw_arrived,
        false as _hw_doubled
    from {{ rows }} as opened
{% endmacro %}


{# The rows of `left` that `right` lacks. DuckDB takes far longer to plan `not exists`. #}
{% macro _unmatched(shape, left, right) %}
    (
        select ours.*
        from {{ left }} as ours
        left join
            (select *, true as _hw_found from {{ right }} as found) as theirs
            on {{ highwater._alike(shape.compared, "ours", "theirs") }}
        where _hw_found is null
    )
{% endmacro %}


{% macro _repeats_check(shape, batch_rows) %}
    {% if shape.key %}
        {{ return({
            "rows": highwater._repeated(batch_rows, shape.key),
            "columns": shape.key,
            "cause": "the snapshot has several rows for one key",
            "way_out": "Correct the source, or select one row for each key.",
        }) }}
    {% endif %}
    {% set values %}
        (select {{ highwater._comparable_list(shape.compared) }} from {{ batch_rows }} as batch)
    {% endset %}
    {{ return({
        "rows": highwater._repeated(values, shape.compared),
        "columns": [],
        "cause": "the snapshot has identical rows, which history cannot tell apart",
        "way_out": "Use `select distinct`, or add a column that differs.",
    }) }}
{% endmacro %}


{# History is never rewritten. #}
{% macro _replay_check(shape, changes, snapshot) %}
    {% set differing %}
        select distinct {{ highwater._comparable_list(shape.key) or "1" }}
        from ({{ changes }}) as changes
    {% endset %}
    {% set cause %}
        the snapshot is dated {{ snapshot.time }}, not after the latest one ({{ snapshot.latest }}),
        and disagrees with what history holds for that time
    {% endset %}
    {{ return({
        "rows": differing,
        "columns": shape.key,
        "cause": cause,
        "way_out": "Give highwater_as_of a later time.",
    }) }}
{% endmacro %}
