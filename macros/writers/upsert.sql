{% macro upsert(deletes=none, version=none, reconcile_every='7 days', ignore=none) -%}
    {%- set spec = none if execute else highwater._writer_spec(
        'upsert', {'version': version, 'ignore': ignore}, kwargs, deletes=deletes, period={'reconcile_every': reconcile_every}
    ) -%}
    {{ highwater._writer_sql(spec, caller) }}
{%- endmacro %}


{% macro _diff_for_upsert(load, body) %}
    {% set batch = highwater._read_batch(load, body) %}
    {% set latest = highwater._latest_rows(load, batch) %}
    {% set stored = highwater._stored_state(load, load.scope if load.whole else highwater._has_key_in(load, 'stored_rows', batch)) %}

    {% set incoming = 'select ' ~ highwater._list(load.columns) ~ ', false as _hw_gone from ' ~ latest ~ ' as latest' %}
    {% if stored and load.whole %}
        {% set incoming = incoming ~ '\n    union all\n    ' ~ highwater._absent_rows(load, stored, batch) %}
    {% endif %}

    {% set stale = highwater._is_stale(load, batch) if load.order else 'false' %}
    {{ return(highwater._stage_changes(load, highwater._state_changes(load, highwater._step(load, 'incoming', incoming), stored, stale))) }}
{% endmacro %}


{# The stored rows that the source lacks: gone, or if they stay, only those that need undoubling. #}
{% macro _absent_rows(load, stored, batch) -%}
    {%- set deleting = load.infers_deletes and load.deletes != 'keep' -%}
    select {{ highwater._list(load.columns) }}, {{ 'true' if deleting else 'not (' ~ load.current ~ ')' }} from {{ stored }} as stored
    where not {{ highwater._has_key_in(load, 'stored', batch) }}{{ ' and _hw_doubled' if not deleting }}
{%- endmacro %}


{# Whether an incoming row is an old version, to be skipped. A whole read takes the source's word. #}
{% macro _is_stale(load, batch) %}
    {% set older = highwater._is_older(load.order) %}
    {% if load.reads_files and '_file' in load.columns | selectattr('source') | map(attribute='name') %}
        {# A file has the last word on its own rows, but none on those of a file that was cleared away. #}
        {{ return(older ~ ' and stored._file not in (select _file from ' ~ batch ~ ')' if not load.whole or load.deletes != 'hard' else 'false') }}
    {% elif load.whole %}
        {{ return('false') }}
    {% endif %}

    {# A stamp still in the future at the last load does not count, or its correction could never land. #}
    {% set version = highwater._stamp('stored.' ~ load.order[0].quoted, load.order[0].type, load.window or {'timezone': 'UTC'}) %}
    {% if version.type in [none, 'id'] or load.mode == 'backfill' %}
        {{ return(older) }}
    {% endif %}
    {{ return(older ~ ' and ' ~ version.sql ~ ' <= ' ~ highwater._stamp_literal(version, highwater._in_zone(version, (load.last or load).started_at))) }}
{% endmacro %}
