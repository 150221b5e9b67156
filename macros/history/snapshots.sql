{% macro _snapshot_time(load) %}
    {% set time = load.options.as_of or run_started_at.astimezone(modules.pytz.utc).replace(tzinfo=none) %}
    {% if time > load.started_at %}
        {% do highwater._refuse("highwater_as_of is " ~ time ~ " UTC, in the future, and no snapshot could follow until then. Give a time that has passed.") %}
    {% endif %}
    {{ return(time) }}
{% endmacro %}


{# The log knows of snapshots that changed nothing. If it is in doubt, the table has to tell. #}
{% macro _latest_snapshot(load) %}
    {% if not load.target or load.mode == 'initial' %}
        {{ return(none) }}
    {% elif load.trusted and load.watermark %}
        {{ return(modules.datetime.datetime.fromisoformat(load.watermark)) }}
    {% elif load.table_columns | selectattr('name', 'in', ['checksum', 'from_ts']) | rejectattr('stored') | rejectattr('remade') | list %}
        {% do highwater._refuse("its table exists but is no history: it lacks checksum and from_ts. Rename or drop that table, or give the model another alias.") %}
    {% endif %}
    {{ return(highwater._query(
        load.prelude ~ 'select max(coalesce(until_ts, from_ts)) as latest from (' ~ highwater._stored_rows(load) ~ ') as versions'
    )[0].latest) }}
{% endmacro %}


{% macro _check_snapshot_repeats(load, batch) %}
    {% set examples = highwater._repeated(batch, load.key or load.compared) %}
    {% if examples %}
        {% do highwater._refuse(
            "the snapshot has several rows for one key: " ~ examples ~ ". Correct the source, or select one row for each key." if load.key
            else "the snapshot has identical rows, which history cannot tell apart: " ~ examples ~ ". Use `select distinct`, or add a column that differs."
        ) %}
    {% endif %}
    {% set load.key_count = load.counts.read %}
{% endmacro %}


{# History is never rewritten: a snapshot that is not the newest may only repeat it. #}
{% macro _check_replay(load, changes, time, latest) %}
    {% set examples = highwater._examples(
        'select distinct ' ~ highwater._comparable_list((load.key or load.compared[:4]), named=true) ~ ' from (' ~ changes ~ ') as changes'
    ) %}
    {% if examples %}
        {% do highwater._refuse(
            "the snapshot is dated " ~ time ~ ", not after the latest one (" ~ latest ~ "), and disagrees with what history holds for that time: "
            ~ examples ~ ". Give highwater_as_of a later time."
        ) %}
    {% endif %}
{% endmacro %}
