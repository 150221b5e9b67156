{# A query for the inserts and updates that no row can take a value from again: later events of the
   same key have set all that they set, or have deleted the row. A key change that arrives late
   takes the values that the row had before it, so with `old_key` they stay for 30 days. #}
{% macro _spent_events(load, feed, ledger, keys) %}
    {% set is_upsert = "_hw_kind = " ~ feed.kinds.upsert %}
    {% set key = highwater._list(feed.key) %}
    {% set newest_first = highwater._list(feed.order, suffix=" desc nulls last") %}
    {% set month_ago = highwater._add_seconds(load.run.started_at, -30 * 86400) %}
    {% set spent %}
        select *
        from (
            select
                *,
                bool_or({{ is_upsert }}) over later
                {%- for column in feed.markers %}
                    and (
                        {{ column.is_marked }}
                        or bool_or({{ is_upsert }} and not {{ column.is_marked }}) over later
                    )
                {%- endfor %} as _hw_is_overwritten,
                bool_or(_hw_kind = {{ feed.kinds.delete }}) over later as _hw_is_deleted
            from (
                select
                    *,
                    {{ highwater._count_if("not " ~ is_upsert) }} over (
                        partition by {{ key }}
                        order by {{ newest_first }}, _hw_kind desc
                        rows unbounded preceding
                    ) as _hw_span
                from {{ ledger }} as kept
                {% if load.plan.reads != "everything" %}
                    where {{ highwater._has_key_in(feed.key, "kept", keys) }}
                {% endif %}
            ) as spans
            window later as (
                partition by {{ key }}, _hw_span
                order by {{ newest_first }}, _hw_kind desc, _hw_load desc
                rows between unbounded preceding and 1 preceding
            )
        ) as events
        where {{ is_upsert }}
            and (_hw_is_overwritten {% if feed.deletes == "hard" %} or _hw_is_deleted {% endif %})
            {% if feed.old_key %}
                and _hw_old_1 is null
                and _hw_load <= (
                    select max(load_number)
                    from {{ highwater._log_table("load") }}
                    where relation = {{ highwater._literal(load.run.logged_name) }}
                        and started_at < {{ highwater._time_literal(month_ago) }}
                )
            {% endif %}
    {% endset %}
    {{ return(spent) }}
{% endmacro %}
