{# Returns a row for each version that overlaps an earlier one, and for each range that a mirror lacks. #}
{% test valid_history(model, key=none) %}
    {{ highwater._history_faults(model, key) if execute else 'select 1' }}
{% endtest %}


{% macro _history_faults(table, key) %}
    {% set node = graph.nodes.get(model.attached_node) %}
    {% set names = highwater._names(key) or (node.config.meta.highwater.key if node and node.config.meta.highwater) or ['checksum'] %}
    {% set testing = highwater._is_testing() %}
    {% set columns = highwater._align(highwater._engine('describe', 'select * from ' ~ table), [], none) if testing else [] %}
    {% set identity = highwater._list(highwater._pick(columns, names, '`key`')) if testing else names | join(', ') %}
    {% set gaps = highwater._gaps(table) if testing and table is not string else [] %}
    {% if gaps %}
        {% do log('highwater: ' ~ highwater._describe_gaps(table, gaps), info=true) %}
    {% endif %}

    select 'overlap' as fault, checksum, from_ts, until_ts
    from (
        select
            checksum, from_ts, until_ts,
            lag(from_ts) over in_order as earlier_from,
            lag(until_ts) over in_order as earlier_until
        from {{ table }}
        window in_order as (partition by {{ identity }} order by from_ts)
    ) as versions
    where until_ts <= from_ts or (earlier_from is not null and (earlier_until is null or earlier_until > from_ts))
    {%- for gap in gaps %}
    union all
    select '{{ 'surplus' if gap.surplus else 'gap' }}', null, {{ highwater._time_literal(gap.start) }}, {{ highwater._time_literal(gap.end) }}
    {%- endfor %}
{% endmacro %}
