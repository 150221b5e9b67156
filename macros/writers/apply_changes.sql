{# Folds all that is known of the batch's keys: its events, the ledger's, and the stored rows. #}
{% macro _feed_changes(load, batch) %}
    {% set workspace, table = load.workspace, load.run.table %}
    {% set feed = highwater._feed(load.spec, load.shape, load.stamp, load.reading.landings) %}
    {% set load_number = highwater._next_load_number(load.state.last) %}
    {% set events = highwater._events(workspace, feed, batch.rows, load_number) %}
    {% set checks = [highwater._ties_in_batch(feed, events)] if batch.has_repeats else [] %}
    {% set ledger = highwater._open_ledger(load.run, load.state, feed) %}
    {% set kept = highwater._ledger_events(workspace, feed, ledger) %}
    {% set has_truncates = batch.has_truncates %}
    {% set truncate = highwater._last_truncate(workspace, feed, has_truncates, events, kept) %}

    {% set sources = [highwater._event_rows(feed, events)] %}
    {% set keys, older = events, none %}
    {% if table %}
        {% set keys = highwater._touched_keys(workspace, feed, events, kept) %}
        {% if has_truncates %}
            {% set keys = highwater._with_truncated_keys(
                workspace, feed, keys, table, events, kept
            ) %}
        {% endif %}
        {% set is_touched = highwater._key_among(feed.key, keys) %}
        {% set stored = highwater._stored_state(load, is_touched, "table") %}
        {% set applied = highwater._applied_events(feed, stored, kept, keys) %}
        {% set older = highwater._older_events(load, feed, batch.rows, applied) %}
        {% do sources.append(applied) %}
        {% do checks.append(
            highwater._ties_with_applied(load.plan, feed, events, applied, ledger)
        ) %}
    {% endif %}

    {% set known = highwater._known_events(workspace, feed, sources, truncate) %}
    {% set latest = highwater._fold_events(workspace, feed, known) %}
    {% if table %} {% set sql = highwater._differing_rows(load, latest, stored, feed.compared) %}
    {% else %} {% set sql = highwater._first_rows(load, latest) %}
    {% endif %}
    {{ return(highwater._changes({
        "sql": sql,
        "checks": highwater._text_order_checks(load.spec, feed, known) + checks,
        "matches_keys": table is not none,
        "stored": stored if table else none,
        "older": older,
        "ledger": highwater._ledger_writes(load, feed, ledger, events, known, keys),
    })) }}
{% endmacro %}


{# A query for the events that have just arrived, are no repeats, and are older than their rows. A
   sequence that has started again looks just so. #}
{% macro _older_events(load, feed, batch_rows, applied) %}
    {% set watermark = load.state.watermark %}
    {% if load.plan.reads != "window" %} {{ return(none) }} {% endif %}
    {% set applied = highwater._subquery(applied) %}
    {% set repeats %}
        (
            select * from {{ batch_rows }} as batch
            where {{ highwater._has_key_in(feed.identity, "batch", applied) }}
        )
    {% endset %}
    select 1
    from {{ batch_rows }} as new_event
    where
        {% if watermark is none %}
            {#- The feed's past is read each time, with the event that overtook it. #}
            not {{ highwater._has_key_in(feed.key, "new_event", repeats) }}
        {% else %}
            {{ feed.stamp.sql }} > {{ highwater._stamp_literal(feed.stamp.type, watermark) }}
            and not {{ highwater._has_key_in(feed.identity, "new_event", applied) }}
        {% endif %}
        and exists (
            select 1
            from {{ applied }} as applied
            where
                {{ highwater._equal(feed.key, "applied", "new_event") }}
                and {{ highwater._is_older(feed.order, "new_event", "applied") }}
        )
{% endmacro %}


{% macro _ties_in_batch(feed, events) %}
    {% set sent %}
        (select * from {{ events }} where _hw_kind <> {{ feed.kinds.departure }})
    {% endset %}
    {% set kind = {"quoted": "_hw_kind", "type": "integer", "kind": "integer"} %}
    {% set columns = feed.compared + feed.old_key + [kind] %}
    {% set way_out = "Add a column that orders them to `sequence`, which takes a list." %}
    {{ return(highwater._conflict_check(sent, feed.identity, columns, way_out)) }}
{% endmacro %}


{# The same check across runs. An event that reads differently, but arrived as before, was
   corrected. #}
{% macro _ties_with_applied(plan, feed, events, applied, ledger) %}
    {% set upsert, delete = feed.kinds.upsert, feed.kinds.delete %}
    {% set sent_in_full = highwater._without(feed.compared, feed.identity + feed.markers) %}
    {% set compared_names = feed.compared | map(attribute="name") | list %}
    {% set values_differ %}
        {{ highwater._differ(sent_in_full, "events", "applied") }}
        {%- for column in feed.markers if column.name in compared_names %}
            or (
                {{ highwater._differ([column], "events", "applied") }}
                {%- for side in ["events.", "applied."] %}
                    {%- set qualified = dict(column, quoted=side ~ column.quoted) %}
                    and not {{ highwater._is_marked(qualified) }}
                {%- endfor %}
            )
        {%- endfor %}
    {% endset %}
    {% set arrival = [] if plan.reads == "everything" else feed.arrival %}
    {% set clashes %}
        select {{ highwater._list(feed.identity, "events.") }}
        from {{ events }} as events
        join ({{ applied }}) as applied
            on {{ highwater._equal(feed.identity, "events", "applied") }}
        where events._hw_kind in ({{ upsert }}, {{ delete }})
            and applied._hw_kind in ({{ upsert }}, {{ delete }})
            and (
                events._hw_kind <> applied._hw_kind
                or (
                    events._hw_kind = {{ upsert }}
                    and ({{ values_differ }})
                    and {{ highwater._differ(arrival, "events", "applied") }}
                )
            )
    {% endset %}
    {% set way_out %}
        Add a column that orders them to `sequence`.
        If the earlier ones were wrong, move them out of the table or {{ ledger.relation }}.
    {% endset %}
    {{ return({
        "rows": clashes,
        "columns": feed.identity,
        "cause": "some events have the key and sequence of other events that were applied before",
        "way_out": way_out,
    }) }}
{% endmacro %}
