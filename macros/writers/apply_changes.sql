{% macro apply_changes(operation=none, sequence=none, deletes=none, unchanged=none, old_key=none, reconcile_every='7 days', ignore=none) -%}
    {%- set spec = none if execute else dict(highwater._writer_spec(
        'apply_changes',
        {'operation': operation, 'sequence': sequence, 'old_key': old_key, 'ignore': ignore},
        kwargs,
        required=['operation', 'sequence'],
        deletes=deletes,
        period={'reconcile_every': reconcile_every},
        problems=(["`operation` takes one column."] if operation is sequence and operation is not string and operation | length > 1 else [])
            + ([] if unchanged is none or unchanged is string or unchanged is mapping
                else ["`unchanged` is " ~ tojson(unchanged) ~ ". Give the text that marks an unchanged value, or a mapping of columns to their markers."])
    ), unchanged=unchanged) -%}
    {{ highwater._writer_sql(spec, caller) }}
{%- endmacro %}


{% macro _diff_for_apply_changes(load, body) %}
    {% set events = highwater._read_events(load, body) %}
    {% set ledger = highwater._open_ledger(load) %}

    {% set keys = highwater._linked_keys(load, events, ledger) if ledger and load.markers and load.old_key else events %}
    {% set stored = highwater._stored_state(load, highwater._has_key_in(load, 'stored_rows', keys), 'table') %}
    {% set known = highwater._known_events(load, events, keys, ledger, stored) %}

    {{ return(highwater._stage_changes(load, highwater._state_changes(load, highwater._fold_events(load, known), stored))) }}
{% endmacro %}
