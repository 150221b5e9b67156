{% macro _history_faults(table, key) %}
    {% set node = highwater._tested_node() %}
    {% set declared = highwater._declaration(node).get("spec", {}) if node else {} %}
    {% set names = highwater._names(key) or declared.get("key", none) or ["checksum"] %}
    {% set identity = names | join(", ") %}
    {% set gaps = [] %}

    {% if highwater._command_tests() %}
        {% set columns = highwater._columns_of("select * from " ~ table) %}
        {% set identity = highwater._list(highwater._pick(columns, names, "`key`")) %}
        {# A test with a `where` is given a subquery, whose gaps would mean nothing. #}
        {% if table is not string %}
            {% set gaps = highwater._gaps(table, highwater._loaded_manifests(table)) %}
        {% endif %}
    {% endif %}
    {% if gaps %}
        {% do log("highwater: " ~ highwater._describe_gaps(table, gaps), info=true) %}
    {% endif %}

    select 'overlap' as fault, checksum, from_ts, until_ts
    from
        (
            select
                checksum,
                from_ts,
                until_ts,
                lag(from_ts) over in_order as earlier_from,
                lag(until_ts) over in_order as earlier_until
            from {{ table }}
            window in_order as (partition by {{ identity }} order by from_ts)
        ) as versions
    where
        until_ts <= from_ts
        or (earlier_from is not null and (earlier_until is null or earlier_until > from_ts))
    {% for gap in gaps %}
        union all
        select
            '{{ "surplus" if gap.is_surplus else "gap" }}',
            null,
            {{ highwater._time_literal(gap.start) }},
            {{ highwater._time_literal(gap.end) }}
    {% endfor %}
{% endmacro %}
