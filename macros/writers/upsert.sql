{% macro upsert(deletes=none, version=none, reconcile_every='7 days', ignore=none) -%}
    {%- set spec = none if execute else highwater._writer_spec(
        'upsert', {'version': version, 'ignore': ignore}, deletes=deletes, period={'reconcile_every': reconcile_every}
    ) -%}
    {{ highwater._write(spec, caller) }}
{%- endmacro %}


{% macro _upsert_changes(load, body) %}
    {% set load.current = '_deleted_at is null' if load.flags_deletes else 'true' %}
    {% set batch = highwater._read_batch(load, body) %}
    {% set latest = highwater._latest_rows(load, batch) %}
    {% set stored = highwater._stored_state(load, (load.scope or 'true') if load.whole else highwater._has_key_in(load, 'stored_rows', batch)) %}

    {% set incoming %}
    select {{ highwater._list(load.columns) }}, false as _hw_gone from {{ latest }} as latest
    {%- if stored and load.whole %}
    {%- set deleting = load.infers_deletes and load.deletes != 'keep' %}
    union all
    select {{ highwater._list(load.columns) }}, {{ 'true' if deleting else 'not (' ~ load.current ~ ')' }} from {{ stored }} as stored
    where not {{ highwater._has_key_in(load, 'stored', batch) }}{{ ' and _hw_doubled' if not deleting }}
    {%- endif %}
    {% endset %}

    {# A whole read takes the source's word. Any other may hold an old version of a row. #}
    {% set stale = highwater._is_stale(load) if load.order and not load.whole else 'false' %}
    {{ return(highwater._stage_changes(load, highwater._state_changes(load, highwater._step(load, 'incoming', incoming), stored, stale))) }}
{% endmacro %}


{# The batch with one row for each key. #}
{% macro _latest_rows(load, batch) %}
    {% do highwater._check_batch(load, batch, load.key) %}
    {% if not load.has_repeats %}
        {{ return(batch) }}
    {% elif load.live %}
        {% do highwater._check_conflicts(
            '(' ~ highwater._newest(load, batch, ties=true) ~ ')', load.key + load.order | reject('in', load.key) | list, load.compared,
            "Correct them at the source, or " ~ ("add a column that tells them apart to `version`, which takes a list." if load.order
                else "name the column that tells the newer one in `version`.")
        ) %}
    {% endif %}
    {{ return(highwater._step(load, 'latest', highwater._newest(load, batch))) }}
{% endmacro %}


{# Whether the stored version is the newer. NULL is the oldest. A stamp that was still in the future
   at the last load does not count, or a correction could never replace it. #}
{% macro _is_stale(load) -%}
    (
    {%- for column in load.order -%}
        {%- set incoming, stored = 'incoming.' ~ column.quoted, 'stored.' ~ column.quoted -%}
        {{ incoming }} < {{ stored }} or ({{ incoming }} is null and {{ stored }} is not null)
        {%- if not loop.last %} or {{ incoming }} is not distinct from {{ stored }} and ({% endif -%}
    {%- endfor -%}
    {{ ')' * load.order | length }}
    {%- set version = highwater._stamp('stored.' ~ load.order[0].quoted, load.order[0].type, load.window or {'timezone': 'UTC'}) -%}
    {%- if version.type not in [none, 'id'] and load.mode != 'backfill' %}
                    and {{ version.sql }} <= {{ highwater._stamp_literal(version, highwater._in_zone(version, (load.last or load).started_at)) }}
    {%- endif -%}
{%- endmacro %}
