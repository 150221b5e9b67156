{# The ledger, a table beside the model's, keeps the events that its rows cannot stand for. Deletes
   are recorded, so that an update that arrives late cannot bring the row back. Where updates may be
   partial, all events are. #}
{# Returns its `relation`, its `stored` columns if there is one to go by, and the `columns` that
   this load writes. A ledger that outlived its table describes rows that are gone, and does not
   count. #}
{% macro _open_ledger(run, feed) %}
    {% if run.is_unit_test %} {{ return({"relation": none, "stored": []}) }} {% endif %}
    {% set relation = highwater._ledger_table(this) %}
    {% set exists = run.table and highwater._exists(relation) %}
    {% set stored = highwater._engine("describe", "select * from " ~ relation) if exists else [] %}

    {% set kept = feed.columns + feed.old_key if feed.markers else feed.identity %}
    {% set columns = highwater._align(kept + highwater._event_bookkeeping(), stored, relation) %}
    {% set identity = highwater._named(columns, feed.identity | map(attribute="name") | list) %}
    {% set lacking = identity | rejectattr("stored") | list %}
    {% if exists and lacking and highwater._has_rows("select 1 from " ~ relation) %}
        {% set message %}
            its key or sequence now has {{ highwater._spelled(lacking) }}, which the events kept in
            {{ relation }} lack. Add and fill the column there or, if the feed still has all its
            deletes, drop that table.
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endif %}
    {{ return({
        "relation": relation,
        "stored": stored,
        "columns": columns | selectattr("source") | list,
    }) }}
{% endmacro %}


{# PostgreSQL would cut a name of over 63 characters short. #}
{% macro _ledger_table(table) %}
    {% set name = table.identifier %}
    {% if name | length > 44 %} {% set name = name[:35] ~ "_" ~ local_md5(name)[:8] %} {% endif %}
    {{ return(highwater._table(table.database, table.schema, name ~ "__highwater_ledger")) }}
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


{# The ledger with `entries`: a query for the events that it has yet to keep. #}
{% macro _ledger_additions(feed, ledger, events, known) %}
    {% if not ledger.relation %} {{ return(none) }} {% endif %}
    {% set kept_values = highwater._without(feed.compared, feed.identity) if feed.markers else [] %}
    {% set entries %}
        {% if feed.markers %}
            select {{ highwater._list(ledger.columns) }}
            from {{ known }} as entries
            where true
        {% else %}
            select distinct {{ highwater._list(ledger.columns) }}
            from {{ events }} as entries
            where _hw_kind <> {{ feed.kinds.upsert }}
        {% endif %}
        {% if ledger.stored %}
            and not exists (
                select 1
                from {{ ledger.relation }} as kept
                where {{ highwater._equal(feed.identity, "kept", "entries") }}
                    and kept._hw_kind = entries._hw_kind
                    and not {{ highwater._differ(kept_values, "kept", "entries") }}
            )
        {% endif %}
    {% endset %}
    {{ return(dict(ledger, entries=entries, key=feed.key)) }}
{% endmacro %}
