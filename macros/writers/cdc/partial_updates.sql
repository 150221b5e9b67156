{# A partial update marks the columns that it leaves alone. #}
{# The columns that can be marked, each with `is_marked`, the condition that it is. #}
{% macro _markers(shape, unchanged) %}
    {% set columns = highwater._without(shape.selected, shape.identity) %}
    {% set markers = [] %}
    {% if unchanged is mapping %}
        {% for name, marker in unchanged.items() %}
            {% set column = highwater._pick(columns, highwater._names(name), "`unchanged`")[0] %}
            {% do markers.append(dict(column, is_marked=highwater._holds_value(column, marker))) %}
        {% endfor %}
    {% else %}
        {% for column in columns if column.kind in ["text", "other", "nested", "binary"] %}
            {% set is_marked = highwater._holds_text(column, unchanged) %}
            {% do markers.append(dict(column, is_marked=is_marked)) %}
        {% endfor %}
    {% endif %}
    {{ return(markers) }}
{% endmacro %}


{% macro _holds_value(column, marker) %}
    {% set type = "varchar" if column.kind == "text" else column.type %}
    {% set value %}cast({{ column.quoted }} as {{ type }}){% endset %}
    {% set mark %}cast({{ highwater._literal(marker) }} as {{ type }}){% endset %}
    (
        {{ highwater._comparable(value, column) }}
        is not distinct from {{ highwater._comparable(mark, column) }}
    )
{% endmacro %}


{# In a JSON, list or binary column, the text comes as a string, as a list of one, or as bytes. #}
{% macro _holds_text(column, text) %}
    {% set value = highwater._engine("text", column.quoted, column.kind) %}
    {% set plain = highwater._literal(text) %}
    {% set forms %}
        {% if column.kind == "text" %}
            {{ plain }}
        {% elif column.kind == "binary" %}
            {{ highwater._engine("text", highwater._engine("utf8", plain), "binary") }}
        {% else %}
            {{ plain }},
            {{ highwater._literal(tojson(text)) }},
            {{ highwater._literal(tojson([text])) }}
        {% endif %}
    {% endset %}
    coalesce({{ value }} in ({{ forms | trim }}), false)
{% endmacro %}


{# Whether an event takes a value from the row under its old key. #}
{% macro _inherits(feed) %}
    {% if not feed.old_key %} {{ return("false") }} {% endif %}
    (_hw_old_1 is not null and ({{ feed.markers | map(attribute="is_marked") | join(" or ") }}))
{% endmacro %}


{# The batch's keys, and those joined by a partial key change: a late event may reach across one. #}
{% macro _touched_keys(workspace, feed, events, kept) %}
    {% if not (kept and feed.markers and feed.old_key) %} {{ return(events) }} {% endif %}
    {% set sql %}
        select {{ highwater._list(feed.key) }} from {{ events }}
        {%- for side in [feed.key, feed.old_key] %}
        union
        select {{ highwater._list(side) }} from {{ kept }} as ledger
        where {{ highwater._inherits(feed) }}
        {%- endfor %}
    {% endset %}
    {{ return(highwater._step(workspace, "keys", sql, "table")) }}
{% endmacro %}


{# Replaces each marker with the last real value in the row's life, or NULL until that arrives.
   Counting the real values so far numbers each run of a value and the markers after it. #}
{% macro _complete_events(workspace, feed, events) %}
    {% set in_order = highwater._event_order(feed) %}
    {% set is_upsert = "_hw_kind = " ~ feed.kinds.upsert %}
    {% set lives = highwater._lives(workspace, feed, events) %}
    {% set sql %}
        select
            {%- for column in highwater._without(feed.columns, feed.markers) %}
            {{ column.quoted }},
            {%- endfor %}
            {%- for column in feed.markers %}
            case
                when _hw_run_{{ loop.index }} > 0
                then first_value({{ column.quoted }})
                    over (partition by _hw_life, _hw_run_{{ loop.index }} {{ in_order }})
            end as {{ column.quoted }},
            {%- endfor %}
            _hw_kind,
            _hw_load
        from (
            select
                {%- for column in feed.markers %}
                {{ highwater._count_if(is_upsert ~ " and not " ~ column.is_marked) }}
                    over (partition by _hw_life {{ in_order }} rows unbounded preceding)
                    as _hw_run_{{ loop.index }},
                {%- endfor %}
                *
            from {{ lives }} as lives
        ) as runs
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
        {% set lives %}
            select *, _hw_span as _hw_life from ({{ numbered }}) as spans
        {% endset %}
        {{ return(highwater._step(workspace, "lives", lives)) }}
    {% endif %}

    {% set spans = highwater._step(workspace, "spans", numbered, "table") %}
    {% set direct_links = highwater._span_links(feed, spans) %}
    {% set links = highwater._step(workspace, "links", direct_links, "table") %}
    {% set lives %}
        select spans.*, coalesce(origins.parent, spans._hw_span) as _hw_life
        from {{ spans }} as spans
        left join {{ highwater._first_spans(workspace, links) }} as origins
            on origins.span = spans._hw_span
    {% endset %}
    {{ return(highwater._step(workspace, "lives", lives)) }}
{% endmacro %}


{# Each span that begins with a key change, and the span that it came from. #}
{% macro _span_links(feed, spans) %}
    select arriving._hw_span as span, leaving._hw_span as parent
    from {{ spans }} as arriving
    join
        {{ spans }} as leaving on leaving._hw_kind = {{ feed.kinds.departure }}
        {%- for column in highwater._without(feed.order, feed.key) %}
            and leaving.{{ column.quoted }} = arriving.{{ column.quoted }}
        {%- endfor %}
        {%- for new, old in zip(feed.key, feed.old_key) %}
            and leaving.{{ new.quoted }} = arriving.{{ old.quoted }}
        {%- endfor %}
    where arriving._hw_inherits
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
