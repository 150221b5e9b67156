{# A truncate deletes every row with an earlier sequence. The ledger keeps it, so that it also
   deletes such a row if that arrives later. #}
{# A relation with the sequence of the latest truncate, or none if there has been none. #}
{% macro _last_truncate(workspace, feed, batch_has_any, events, kept) %}
    {% set sources = [] %}
    {% if batch_has_any %} {% do sources.append(highwater._truncates(feed, events)) %} {% endif %}
    {% if kept and (workspace.is_dry or highwater._has_rows(highwater._truncates(feed, kept))) %}
        {% do sources.append(highwater._truncates(feed, kept)) %}
    {% endif %}
    {% if not sources %} {{ return(none) }} {% endif %}

    {% set latest %}
        select *
        from ({{ sources | join(" union all ") }}) as truncates
        order by {{ highwater._list(feed.order, suffix=" desc") }}
        limit 1
    {% endset %}
    {{ return(highwater._step(workspace, "truncate", latest)) }}
{% endmacro %}


{# They have no key, which lets an index on the key find them. #}
{% macro _truncates(feed, events) %}
    select {{ highwater._list(feed.order) }}
    from {{ events }} as events
    where {{ feed.key[0].quoted }} is null and _hw_kind = {{ feed.kinds.truncate }}
{% endmacro %}


{# `keys`, and those of the stored rows that a truncate among `events` deletes. With partial
   updates, a later row may also hold values from before it. #}
{% macro _with_truncated_keys(workspace, feed, keys, table, events, kept) %}
    {% set sql %}
        select {{ highwater._list(feed.key) }} from {{ keys }} as touched
        union
        select {{ highwater._list(feed.key, "earlier.") }}
        from (
            select {{ highwater._list(feed.identity) }}
            from ({{ highwater._stored_rows(feed, table) }}) as stored
            {% if kept and feed.markers %}
                union all
                select {{ highwater._list(feed.identity) }} from {{ kept }} as ledger
            {% endif %}
        ) as earlier
        join ({{ highwater._truncates(feed, events) }}) as truncates
            on {{ highwater._is_older(feed.order, "earlier", "truncates") }}
    {% endset %}
    {{ return(highwater._step(workspace, "truncated_keys", sql, "table")) }}
{% endmacro %}


{# The events, with the truncate as a departure of each of their keys. No load brought those, so
   their `_hw_load` is -1. #}
{% macro _with_truncate_spread(feed, events, truncate) %}
    {% set has_key = "_hw_kind <> " ~ feed.kinds.truncate %}
    select *
    from ({{ events }}) as events
    where {{ has_key }}
    union all
    select
        {%- for column in feed.columns + feed.old_key %}
            {%- if column in feed.key %} emptied.{{ column.quoted }},
            {%- elif column in feed.order %} last_truncate.{{ column.quoted }},
            {%- else %} null,
            {%- endif %}
        {%- endfor %}
        {{ feed.kinds.departure }},
        -1
    from
        (
            select distinct {{ highwater._list(feed.key) }}
            from ({{ events }}) as events
            where {{ has_key }}
        ) as emptied
    cross join {{ truncate }} as last_truncate
{% endmacro %}
