{# The ledger, a table beside the target, keeps the events that the target's rows cannot stand for,
   so that a late event meets what came before it even after the feed is purged. These are the
   deletes or, where updates may be partial, all events. #}

{# Returns its rows in the events' columns, or none if there are none to go by. #}
{% macro _open_ledger(load) %}
    {% if load.unit_test %}
        {{ return(none) }}
    {% endif %}
    {% set name = this.identifier if this.identifier | length <= 44 else this.identifier[:35] ~ '_' ~ local_md5(this.identifier)[:8] %}
    {% set relation = api.Relation.create(this.database, this.schema, name ~ '__highwater_ledger', type='table') %}
    {% set exists = load.target and highwater._exists(relation) %}

    {% set offered = [{'name': '_hw_kind', 'type': 'integer'}, {'name': '_hw_load', 'type': 'bigint'}] %}
    {% set kept = load.columns + load.old_columns if load.markers else load.identity %}
    {% set stored = highwater._engine('describe', 'select * from ' ~ relation) if exists else [] %}
    {% set columns = highwater._align(kept + offered, stored, relation) %}
    {% set load.ledger = {'relation': relation, 'exists': exists, 'columns': columns} %}
    {% if not exists %}
        {{ return(none) }}
    {% endif %}

    {% set lacking = highwater._pick(columns, load.identity | map(attribute='name'), 'the ledger') | rejectattr('stored') | list %}
    {% if lacking and highwater._query('select 1 from ' ~ relation ~ ' limit 1') %}
        {% do highwater._refuse(
            "its key or sequence now has " ~ lacking | join(', ', attribute='name') ~ ", which the events kept in " ~ relation ~ " lack. "
            ~ "Add and fill the column there or, if the feed still has all its deletes, drop that table."
        ) %}
    {% endif %}

    {% set as_events = highwater._align(load.columns + load.old_columns + offered, stored, relation) %}
    {{ return(highwater._step(load, 'ledger', 'select ' ~ highwater._project(as_events, 'stored') ~ ' from ' ~ relation)) }}
{% endmacro %}


{% macro _write_ledger(load) %}
    {% set relation, columns = load.ledger.relation, load.ledger.columns | selectattr('source') | list %}
    {% set names = highwater._list(columns) %}
    {% set entries = 'select distinct ' if not load.markers else 'select ' %}

    {% if not load.ledger.exists %}
        {# One left from a dropped table describes rows that are gone with it. #}
        {% do highwater._run('drop table if exists ' ~ relation) %}
        {% do highwater._run('create table ' ~ relation ~ ' as ' ~ entries ~ names ~ ' from ' ~ load.ledger_entries ~ ' as entries') %}
        {% do adapter.cache_added(relation) %}
        {% do highwater._engine('create_index', relation, highwater._list(load.key)) %}
        {{ return(none) }}
    {% endif %}

    {% do highwater._alter_table(relation, columns) %}
    {% set values = load.compared | reject('in', load.identity) | list if load.markers else [] %}
    {% set insert %}
        insert into {{ relation }} ({{ names }})
        {{ entries }}{{ names }} from {{ load.ledger_entries }} as entries
        where not exists (
            select 1 from {{ relation }} as kept
            where {{ highwater._equal(load.identity, 'kept', 'entries') }} and kept._hw_kind = entries._hw_kind
                and not {{ highwater._differ(values, 'kept', 'entries') }}
        )
    {% endset %}
    {% do highwater._run(insert) %}
{% endmacro %}
