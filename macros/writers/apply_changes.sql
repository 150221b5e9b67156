{% macro apply_changes(operation=none, sequence=none, deletes=none, unchanged=none, old_key=none, reconcile_every='7 days', ignore=none) -%}
    {%- set spec = none if execute else dict(highwater._writer_spec(
        'apply_changes',
        {'operation': operation, 'sequence': sequence, 'old_key': old_key, 'ignore': ignore},
        required=['operation', 'sequence'],
        deletes=deletes,
        period={'reconcile_every': reconcile_every},
        problems=(["`operation` takes one column."] if operation is sequence and operation is not string and operation | length > 1 else [])
            + ([] if unchanged is none or unchanged is string or unchanged is mapping
                else ["`unchanged` is " ~ tojson(unchanged) ~ ". Give the text that marks an unchanged value, or a mapping of columns to their markers."])
    ), unchanged=unchanged) -%}
    {{ highwater._write(spec, caller) }}
{%- endmacro %}


{% macro _apply_changes_changes(load, body) %}
    {% set events = highwater._read_events(load, body) %}
    {% set ledger = highwater._open_ledger(load) %}

    {% set keys = highwater._linked_keys(load, events, ledger) if ledger and load.markers and load.old_key else events %}
    {% set stored = highwater._stored_state(load, highwater._has_key_in(load, 'stored_rows', keys)) %}
    {% set known = highwater._known_events(load, events, keys, ledger, stored) %}

    {{ return(highwater._stage_changes(load, highwater._state_changes(load, highwater._fold_events(load, known), stored))) }}
{% endmacro %}


{# For each key, the values of its last insert or update, and whether a delete came after it. #}
{% macro _fold_events(load, events) %}
    {% set events = highwater._complete_events(load, events) if load.markers else events %}
    {% set sql %}
    select {{ highwater._list(load.columns) }}, {{ 'false' if load.deletes == 'keep' else '_hw_last_kind <> 1' }} as _hw_gone
    from (
        select
            *,
            first_value(_hw_kind) over newest_first as _hw_last_kind,
            {{ highwater._count_if('_hw_kind = 1') }} over newest_first as _hw_place
        from {{ events }} as events
        window newest_first as (
            partition by {{ highwater._list(load.key) }}
            order by {{ highwater._list(load.order, suffix=' desc nulls last') }}, _hw_kind desc, {{ highwater._copy_order(load) }}
            rows unbounded preceding
        )
    ) as ordered
    where _hw_kind = 1 and _hw_place = 1
    {% endset %}
    {{ return(highwater._step(load, 'latest', sql)) }}
{% endmacro %}


{# Of several copies of one event, the batch's comes before the ledger's, and that before the table's. #}
{% macro _copy_order(load) -%}
    _hw_load desc{{ ', ' ~ load.stamp.sql if load.stamp }}
{%- endmacro %}
