{# All that is known of these keys: the batch, the ledger, and each stored row as the event that wrote it. #}
{% macro _known_events(load, events, keys, ledger, stored) %}
    {% set columns = highwater._list(load.columns + load.old_columns) %}
    {% set applied = [] %}
    {% if ledger %}
        {% do applied.append('select ' ~ columns ~ ', _hw_kind, _hw_load from ' ~ ledger ~ ' as ledger where ' ~ highwater._has_key_in(load, 'ledger', keys)) %}
    {% endif %}
    {% if stored %}
        {% set old_key = highwater._project(highwater._align(load.old_columns, [], none), 'stored') ~ ', ' if load.old_columns else '' %}
        {% do applied.append('select ' ~ highwater._list(load.columns) ~ ', ' ~ old_key ~ '1 as _hw_kind, 0 as _hw_load from ' ~ stored ~ ' as stored') %}
    {% endif %}
    {% if applied and load.running %}
        {% do highwater._check_against_applied(load, events, applied | join(' union all ')) %}
    {% endif %}

    {% set sql = (['select ' ~ columns ~ ', _hw_kind, _hw_load from ' ~ events] + applied) | join('\n    union all\n    ') %}
    {% set known = highwater._step(load, 'known', highwater._one_copy_each(load, sql) if load.markers else sql, 'table' if load.markers else none) %}
    {% set load.ledger_entries = known if load.markers else '(select * from ' ~ events ~ ' where _hw_kind <> 1)' %}
    {{ return(known) }}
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
