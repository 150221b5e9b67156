{# The events of several queries. Markers are filled from their neighbours, so then an event that is
   known more than once must count once. #}
{% macro _known_events(workspace, feed, sources, truncate) %}
    {% set all_copies = sources | join("\nunion all\n") %}
    {% if truncate %}
        {% set all_copies = highwater._with_truncate_spread(feed, all_copies, truncate) %}
    {% endif %}
    {% if not feed.markers %}
        {{ return(highwater._step(workspace, "known", all_copies)) }}
    {% endif %}

    {% set one_copy_each %}
        select *
        from (
            select
                *,
                row_number() over (
                    partition by {{ highwater._list(feed.identity) }}, _hw_kind
                    order by {{ highwater._copy_order(feed) }}
                ) as _hw_copy
            from ({{ all_copies }}) as copies
        ) as numbered
        where {{ highwater._is_first("_hw_copy") }}
    {% endset %}
    {{ return(highwater._step(workspace, "known", one_copy_each, "table")) }}
{% endmacro %}


{# For each key, the values of its last insert or update, and whether a delete came after it. #}
{% macro _fold_events(workspace, feed, known) %}
    {% set events = highwater._complete_events(workspace, feed, known) if feed.markers else known %}
    {% set is_upsert = "_hw_kind = " ~ feed.kinds.upsert %}
    {% set sql %}
        select
            {{ highwater._list(feed.columns) }},
            {% if feed.deletes == "keep" %}
                false as _hw_gone
            {% else %}
                _hw_last_kind <> {{ feed.kinds.upsert }} as _hw_gone
            {% endif %}
        from (
            select
                *,
                first_value(_hw_kind) over newest_first as _hw_last_kind,
                {{ highwater._count_if(is_upsert) }} over newest_first as _hw_place
            from {{ events }} as events
            window newest_first as (
                partition by {{ highwater._list(feed.key) }}
                order by
                    {{ highwater._list(feed.order, suffix=" desc nulls last") }},
                    _hw_kind desc,
                    {{ highwater._copy_order(feed) }}
                rows unbounded preceding
            )
        ) as ordered
        where {{ is_upsert }} and _hw_place = 1
    {% endset %}
    {{ return(highwater._step(workspace, "latest", sql)) }}
{% endmacro %}


{# Of the copies of one event, the batch's comes first, then the ledger's, then the table's. #}
{% macro _copy_order(feed) %}
    {% if feed.stamp %} {{ return("_hw_load desc, " ~ feed.stamp.sql) }} {% endif %}
    {{ return("_hw_load desc") }}
{% endmacro %}
