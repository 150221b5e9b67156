{# The ledger, a table beside the model's, keeps the events that its rows cannot stand for. Deletes
   are recorded, so that an update that arrives late cannot bring the row back. Where updates may be
   partial, so are the events that a row may still take a value from. #}
{# Returns its `relation`, its `stored` columns if there is one to go by, and the `columns` that
   this load writes. A ledger that outlived its table describes rows that are gone, and does not
   count. #}
{% macro _open_ledger(run, state, feed) %}
    {% if run.is_unit_test %} {{ return({"relation": none, "stored": []}) }} {% endif %}
    {% set relation = highwater._table_beside(this, "ledger") %}
    {% set exists = run.table and highwater._exists(relation) %}
    {% set had_ledger = state.last and state.last.writer == feed.writer and state.last.filled %}
    {% if run.table and had_ledger and not exists and not run.is_dry %}
        {% call highwater._refuse() %}
            its ledger, {{ relation }}, is gone, so a late event could bring a deleted row back.
            Restore it from a backup. Or, if the feed still has all its deletes, run
            `create table {{ relation }} (_hw_kind integer)`, and then
            {{ highwater._reconcile_command(state.last.model) }}
        {% endcall %}
    {% endif %}
    {% set stored = highwater._engine("describe", "select * from " ~ relation) if exists else [] %}

    {% set kept = feed.columns + feed.old_key if feed.markers else feed.identity %}
    {% set columns = highwater._align(kept + highwater._event_bookkeeping(), stored, relation) %}
    {% set identity = highwater._named(columns, feed.identity | map(attribute="name") | list) %}
    {% set lacking = identity | rejectattr("stored") | list %}
    {% if exists and lacking and highwater._has_rows("select 1 from " ~ relation) %}
        {% call highwater._refuse() %}
            its key or sequence now has {{ highwater._spelled(lacking) }}, which the events kept in
            {{ relation }} lack. Add and fill the column there. Or, if the feed still has all its
            deletes, move those events to another table and reconcile.
        {% endcall %}
    {% endif %}
    {{ return({
        "relation": relation,
        "stored": stored,
        "columns": columns | selectattr("source") | list,
    }) }}
{% endmacro %}


{% macro _event_bookkeeping() %}
    {{ return([{"name": "_hw_kind", "type": "integer"}, {"name": "_hw_load", "type": "bigint"}]) }}
{% endmacro %}


{# The ledger's rows as events, or none if there is no ledger. #}
{% macro _ledger_events(workspace, feed, ledger) %}
    {% if not ledger.stored %} {{ return(none) }} {% endif %}
    {% set event_columns = feed.columns + feed.old_key + highwater._event_bookkeeping() %}
    {% set aligned = highwater._align(event_columns, ledger.stored, ledger.relation) %}
    {% set sql %}
        select {{ highwater._project(aligned, "stored") }} from {{ ledger.relation }}
    {% endset %}
    {{ return(highwater._step(workspace, "ledger", sql)) }}
{% endmacro %}


{# The ledger, with what apply/ledger.sql is to do to it:
     entries  a query for the events that it has yet to keep
     spent    a query for those that it then no longer needs, or none
     identity, indexes #}
{% macro _ledger_writes(load, feed, ledger, events, known, keys) %}
    {% if load.run.is_dry %} {{ return(none) }} {% endif %}
    {% set kept_values = highwater._without(feed.compared, feed.identity) if feed.markers else [] %}
    {% set columns = highwater._list(ledger.columns) %}
    {% set entries %}
        {% if feed.markers %}
            select {{ columns }} from {{ known }} as new_entry where _hw_load >= 0
        {% else %}
            select distinct {{ columns }}
            from {{ events }} as new_entry
            where _hw_kind in ({{ feed.kinds.departure }}, {{ feed.kinds.delete }})
        {% endif %}
        {% if ledger.stored %}
            and not exists (
                select 1
                from {{ ledger.relation }} as kept
                where {{ highwater._equal(feed.identity, "kept", "new_entry") }}
                    and kept._hw_kind = new_entry._hw_kind
                    and not {{ highwater._differ(kept_values, "kept", "new_entry") }}
            )
        {% endif %}
        union all
        select {{ columns }}
        from {{ events }} as new_entry
        where _hw_kind = {{ feed.kinds.truncate }}
        {% if ledger.stored %}
            {% set truncates = highwater._subquery(highwater._truncates(feed, ledger.relation)) %}
            and not {{ highwater._has_key_in(feed.order, "new_entry", truncates) }}
        {% endif %}
    {% endset %}
    {{ return(dict(
        ledger,
        entries=entries,
        spent=highwater._spent_events(load, feed, ledger.relation, keys) if feed.markers else none,
        identity=feed.identity,
        indexes=[feed.key, feed.old_key] if feed.markers and feed.old_key else [feed.key]
    )) }}
{% endmacro %}
