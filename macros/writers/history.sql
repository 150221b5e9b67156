{% macro history(key=none, ignore=none) -%}
    {%- set spec = none if execute else highwater._writer_spec('history', {'key': key, 'ignore': ignore}, kwargs) -%}
    {%- if not execute and model.resource_type == 'model' -%}
        {%- do config(unique_key=['checksum', 'from_ts']) -%}
    {%- endif -%}
    {{ highwater._writer_sql(spec, caller) }}
{%- endmacro %}


{# The versions that a snapshot opens and closes. `_hw_action` tells a changed row's new version
   ('update') from a new row ('insert'), and its old version ('close') from a row gone ('delete'). #}
{% macro _diff_for_history(load, body) %}
    {% set time = highwater._snapshot_time(load) %}
    {% set latest = highwater._latest_snapshot(load) %}
    {% set replay = latest is not none and time <= latest %}
    {% set load.current = highwater._valid_at(time) if replay else load.current %}
    {% set load.next_watermark = none if load.trial else (latest if replay else time) | string %}
    {% set load.window_text = 'snapshot as of ' ~ time %}

    {% set batch = highwater._read_batch(load, body) %}
    {% do highwater._check_batch(load, batch, load.key or [{'quoted': '_hw_hash', 'kind': 'other'}]) %}
    {% if load.running and load.has_repeats %}
        {% do highwater._check_snapshot_repeats(load, batch) %}
    {% endif %}

    {% set columns = highwater._list(load.columns) %}
    {% set opening = highwater._checksum(load.compared) ~ ' as checksum, ' ~ highwater._time_literal(time)
        ~ ' as from_ts, cast(null as timestamp(6)) as until_ts' %}
    {% if not load.target %}
        {{ return(highwater._stage_changes(load, 'select ' ~ columns ~ ', ' ~ opening ~ ' from ' ~ batch)) }}
    {% endif %}

    {% set stored = highwater._step(load, 'stored', highwater._stored_rows(load, load.current ~ ' and ' ~ load.scope), 'table') %}
    {% set sql %}
    select
        {{ columns }}, {{ opening }},
        {{ "case when " ~ highwater._has_key_in(load, 'opened', stored) ~ " then 'update' else 'insert' end" if load.key else "'insert'" }} as _hw_action
    from ({{ highwater._unmatched(load, batch, stored) }}) as opened
    union all
    select
        {{ columns }}, checksum, from_ts, {{ highwater._time_literal(time) }},
        {{ "case when " ~ highwater._has_key_in(load, 'closed', batch) ~ " then 'close' else 'delete' end" if load.key else "'delete'" }}
    from ({{ highwater._unmatched(load, stored, batch) }}) as closed
    {% endset %}

    {% if replay and load.running %}
        {% do highwater._check_replay(load, sql, time, latest) %}
    {% endif %}
    {{ return(highwater._stage_changes(load, sql)) }}
{% endmacro %}


{# The rows of `left` that `right` lacks. The hash only gives the engine something to join on. #}
{% macro _unmatched(load, left, right) -%}
    {%- set hashed = '(select *, ' ~ highwater._engine('row_hash', load.compared) ~ ' as _hw_hash from ' -%}
        select * from {{ hashed }}{{ left }} as hashed) as ours
        where not exists (
            select 1 from {{ hashed }}{{ right }} as hashed) as theirs
            where theirs._hw_hash = ours._hw_hash and not {{ highwater._differ(load.compared, 'ours', 'theirs') }}
        )
{%- endmacro %}
