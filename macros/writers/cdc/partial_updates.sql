{# Fills in the columns that partial updates leave alone; see schema/markers.sql. #}
{# Whether an event takes a value from the row under its old key. #}
{% macro _inherits(feed) %}
    {% if not feed.old_key %} {{ return("false") }} {% endif %}
    (_hw_old_1 is not null and ({{ feed.markers | map(attribute="is_marked") | join(" or ") }}))
{% endmacro %}


{# The batch's keys, and those that partial key changes join to them: a late event may reach across
   one. After eight steps, or where it cannot look, it takes all such keys. #}
{% macro _touched_keys(workspace, feed, keys, kept, step=1) %}
    {% if not (kept and feed.markers and feed.old_key) %} {{ return(keys) }} {% endif %}
    {% set takes_all = workspace.is_dry or step > 8 %}
    {% set touched = "select " ~ highwater._list(feed.key) ~ " from " ~ keys %}
    {% set linked %}
        {%- for near, far in [(feed.key, feed.old_key), (feed.old_key, feed.key)] %}
        {{ "union all" if not loop.first }}
        select
            {%- for column, name in zip(far, feed.key) %}
            {{ column.quoted }} as {{ name.quoted }}{{ "," if not loop.last }}
            {%- endfor %}
        from {{ kept }} as ledger
        where {{ highwater._inherits(feed) }}
            {%- if not takes_all %}
            and ({{ highwater._list(near) }}) in ({{ touched }})
            {%- endif %}
        {%- endfor %}
    {% endset %}
    {% set further %}
        select * from ({{ linked }}) as linked
        where not {{ highwater._has_key_in(feed.key, "linked", keys) }}
    {% endset %}
    {% if not (takes_all or highwater._has_rows(further)) %} {{ return(keys) }} {% endif %}

    {% set both = touched ~ " union " ~ further %}
    {% set more = highwater._step(workspace, "keys_" ~ step, both, "table") %}
    {% if takes_all %} {{ return(more) }} {% endif %}
    {{ return(highwater._touched_keys(workspace, feed, more, kept, step + 1)) }}
{% endmacro %}


{# Replaces each marker with the last real value in the row's life, or NULL until that arrives. All
   columns share one window, so the events are sorted once however many columns there are. #}
{% macro _complete_events(workspace, feed, events) %}
    {% set in_order = highwater._event_order(feed) %}
    {% set is_upsert = "_hw_kind = " ~ feed.kinds.upsert %}
    {% set so_far = "partition by _hw_life order by _hw_step rows unbounded preceding" %}
    {% set lives = highwater._lives(workspace, feed, events) %}
    {% set sql %}
        select
            {%- for column in highwater._without(feed.columns, feed.markers) %}
            {{ column.quoted }},
            {%- endfor %}
            {%- for column in feed.markers %}
            nth_value({{ column.quoted }}, _hw_last_real_{{ loop.index }}) over so_far
                as {{ column.quoted }},
            {%- endfor %}
            _hw_kind,
            _hw_load
        from (
            select
                {%- for column in feed.markers %}
                max(case when {{ is_upsert }} and not {{ column.is_marked }} then _hw_step end)
                    over so_far as _hw_last_real_{{ loop.index }},
                {%- endfor %}
                *
            from (
                select
                    *,
                    cast(row_number() over (partition by _hw_life {{ in_order }}) as integer)
                        as _hw_step
                from {{ lives }} as lives
            ) as numbered
            window so_far as ({{ so_far }})
        ) as placed
        window so_far as ({{ so_far }})
    {% endset %}
    {{ return(highwater._step(workspace, "completed", sql)) }}
{% endmacro %}


{% macro _event_order(feed) %}
    {{ return("order by " ~ highwater._list(feed.order, suffix=" nulls first") ~ ", _hw_kind") }}
{% endmacro %}


{# Numbers each life of a row in `_hw_life`. A span is a row's events under one key, up to a delete.
   A life is the spans that key changes join. #}
{% macro _lives(workspace, feed, events) %}
    {% set key = highwater._list(feed.key) %}
    {% set inherits = highwater._inherits(feed) %}
    {% set ends_span = "_hw_kind <> " ~ feed.kinds.upsert %}
    {% set numbered %}
        select *, dense_rank() over (order by {{ key }}, _hw_breaks) as _hw_span
        from (
            select
                *,
                {{ inherits }} as _hw_inherits,
                {{ highwater._count_if(ends_span ~ " or " ~ inherits) }} over (
                    partition by {{ key }} {{ highwater._event_order(feed) }}
                    rows unbounded preceding
                ) - case when {{ ends_span }} then 1 else 0 end as _hw_breaks
            from {{ events }} as events
        ) as broken
    {% endset %}
    {% if not feed.old_key %}
        {% set lives %}select *, _hw_span as _hw_life from ({{ numbered }}) as spans{% endset %}
        {{ return(highwater._step(workspace, "lives", lives)) }}
    {% endif %}

    {% set spans = highwater._step(workspace, "spans", numbered, "table") %}
    {# Each span that begins with a key change, and the span that it came from. #}
    {% set direct_links %}
        select arriving._hw_span as span, leaving._hw_span as parent
        from {{ spans }} as arriving
        join {{ spans }} as leaving on leaving._hw_kind = {{ feed.kinds.departure }}
            {%- for column in highwater._without(feed.order, feed.key) %}
            and leaving.{{ column.quoted }} = arriving.{{ column.quoted }}
            {%- endfor %}
            {%- for new, old in zip(feed.key, feed.old_key) %}
            and leaving.{{ new.quoted }} = arriving.{{ old.quoted }}
            {%- endfor %}
        where arriving._hw_inherits
    {% endset %}
    {% set links = highwater._step(workspace, "links", direct_links, "table") %}
    {% set lives %}
        select spans.*, coalesce(origins.parent, spans._hw_span) as _hw_life
        from {{ spans }} as spans
        left join {{ highwater._first_spans(workspace, links) }} as origins
            on origins.span = spans._hw_span
    {% endset %}
    {{ return(highwater._step(workspace, "lives", lives)) }}
{% endmacro %}


{# Follows each span's parents to the first, doubling the distance in each round. Trino cannot plan
   a recursive query this deep. A dry workspace cannot be looked at, and follows 16 key changes. #}
{% macro _first_spans(workspace, links, round=1) %}
    {% set further %}
        select links.span, coalesce(parents.parent, links.parent) as parent
        from {{ links }} as links
        left join {{ links }} as parents on parents.span = links.parent
    {% endset %}
    {% if workspace.is_dry %} {% set is_done = round > 4 %}
    {% else %}
        {% set is_done = not highwater._has_rows(further ~ " where parents.span is not null") %}
    {% endif %}

    {% if is_done %} {{ return(links) }} {% endif %}
    {% set longer = highwater._step(workspace, "links_" ~ round, further, "table") %}
    {{ return(highwater._first_spans(workspace, longer, round + 1)) }}
{% endmacro %}
