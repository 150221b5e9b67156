{# Folds all that is known of the batch's keys: its events, the ledger's, and the stored rows. #}
{% macro _feed_changes(load, batch) %}
    {% set workspace, table = load.workspace, load.run.table %}
    {% set feed = highwater._feed(load.spec, load.shape, load.stamp, load.reading.landings) %}
    {% set load_number = highwater._next_load_number(load.state.last) %}
    {% set events = highwater._events(workspace, feed, batch.rows, load_number) %}
    {% set checks = [highwater._ties_in_batch(feed, events)] if batch.has_repeats else [] %}
    {% set ledger = highwater._open_ledger(load.run, feed) %}

    {% set sources = [highwater._event_rows(feed, events)] %}
    {% if table %}
        {% set kept = highwater._ledger_events(workspace, feed, ledger) %}
        {% set keys = highwater._touched_keys(workspace, feed, events, kept) %}
        {% set is_touched = highwater._has_key_in(feed.key, "stored_rows", keys) %}
        {% set stored = highwater._stored_state(load, is_touched, "table") %}
        {% set applied = highwater._applied_events(feed, stored, kept, keys) %}
        {% do sources.append(applied) %}
        {% do checks.append(
            highwater._ties_with_applied(load.plan, feed, events, applied, ledger)
        ) %}
    {% endif %}

    {% set known = highwater._known_events(workspace, feed, sources) %}
    {% set latest = highwater._fold_events(workspace, feed, known) %}
    {% if table %} {% set sql = highwater._differing_rows(load, latest, stored, feed.compared) %}
    {% else %} {% set sql = highwater._first_rows(load, latest) %}
    {% endif %}
    {{ return(highwater._changes({
        "sql": sql,
        "checks": checks,
        "matches_keys": table is not none,
        "ledger": highwater._ledger_additions(feed, ledger, events, known),
    })) }}
{% endmacro %}


{% macro _ties_in_batch(feed, events) %}
    {% set sent %}
        (select * from {{ events }} where _hw_kind <> {{ feed.kinds.departure }})
    {% endset %}
    {% set columns = feed.compared + feed.old_key + [{"quoted": "_hw_kind", "kind": "integer"}] %}
    {% set way_out = "Add a column that orders them to `sequence`, which takes a list." %}
    {{ return(highwater._conflict_check(sent, feed.identity, columns, way_out)) }}
{% endmacro %}


{# The same check across runs. An event that reads differently, but arrived as before, was
   corrected. #}
{% macro _ties_with_applied(plan, feed, events, applied, ledger) %}
    {% set upsert, delete = feed.kinds.upsert, feed.kinds.delete %}
    {% set sent_in_full = highwater._without(feed.compared, feed.identity + feed.markers) %}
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
                    and {{ highwater._differ(sent_in_full, "events", "applied") }}
                    and {{ highwater._differ(arrival, "events", "applied") }}
                )
            )
    {% endset %}
    {% set way_out %}
        Add a column that orders them to `sequence`.
        If the earlier ones were wrong, delete them from the table or from {{ ledger.relation }}.
    {% endset %}
    {{ return({
        "rows": clashes,
        "columns": feed.identity,
        "cause": "some events have the key and sequence of other events that were applied before",
        "way_out": way_out,
    }) }}
{% endmacro %}
