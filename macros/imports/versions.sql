{# A query for a snapshot's rows as a history table's. A row that came back after a delete may have
   kept its old `updated_at`, so each version starts no earlier than the one before it ended. #}
{% macro _snapshot_versions(snapshot, spec) %}
    {% set shape = highwater._shape(spec, snapshot.columns, [], none, false) %}
    select
        {{ highwater._list(shape.columns) }},
        {{ highwater._checksum(shape.compared) }} as checksum,
        _hw_start as from_ts,
        _hw_until as until_ts
    from
        (
            select
                {{ highwater._project(shape.columns, "source") }},
                case
                    when max(_hw_until) over earlier > _hw_from
                    then max(_hw_until) over earlier
                    else _hw_from
                end as _hw_start,
                _hw_until
            from {{ snapshot.rows }}
            window
                earlier as (
                    partition by {{ snapshot.key }}
                    order by _hw_until nulls last, _hw_from
                    rows between unbounded preceding and 1 preceding
                )
        ) as versions
    where _hw_until is null or _hw_until > _hw_start
{% endmacro %}
