{# Reads and checks a batch of a feed. Returns its events: the table's columns, and
     _hw_kind   1 an insert or update, 2 a delete, 0 the old key's side of a key change.
                At one place in the sequence they apply in that order: 0, 1, 2.
     _hw_old_*  the key that a key change came from
     _hw_load   the load that brought it
   Sets `identity` (key and sequence), `old_columns`, `arrival` and `markers`. #}
{% macro _read_events(load, body) %}
    {% set offered = highwater._align(load.offered, [], none) %}
    {% set operation = dict(highwater._pick(offered, load.operation, '`operation`')[0], quoted='_hw_operation', type='varchar') %}
    {% if load.old_key and load.old_key | length != load.key | length %}
        {% do highwater._refuse("`old_key` must name one column for each of unique_key's, in the same order.") %}
    {% endif %}
    {% set load.old_columns = [] %}
    {% for column in highwater._pick(offered, load.old_key, '`old_key`') %}
        {% set key, name = load.key[loop.index0], '_hw_old_' ~ loop.index %}
        {% do load.old_columns.append(dict(column, name=name, quoted=name, type=key.type, kind=key.kind)) %}
    {% endfor %}

    {# An event delivered twice arrives at two times, or in two files, and is still one event. #}
    {% set arrival = [load.stamp.sql] if load.stamp else [] %}
    {% for landing in load.files %}
        {% for name in ['_file'] + landing.known.folders | list %}
            {% do arrival.append(adapter.quote(name)) %}
        {% endfor %}
    {% endfor %}
    {% set load.arrival = load.columns | selectattr('quoted', 'in', arrival) | reject('in', load.key + load.order) | list %}
    {% set load.compared = load.compared | reject('in', load.arrival) | list %}
    {% set load.markers = highwater._markers(load) if load.unchanged is not none else [] %}
    {% set load.identity = load.key + load.order | reject('in', load.key) | list %}

    {% set batch = highwater._read_batch(load, body, [operation] + load.old_columns) %}
    {% set kind = "case when lower(trim(_hw_operation)) in ('i', 'u', 'c', 'r', 'insert', 'update') then 1"
        ~ " when lower(trim(_hw_operation)) in ('d', 'delete') then 2 end" %}
    {% set coded = '(select *, ' ~ kind ~ ' as _hw_kind from ' ~ batch ~ ')' %}
    {% set events = highwater._step(load, 'events', highwater._expand_events(load, coded), 'view') %}

    {% if load.running %}
        {% do highwater._check_events(load, batch, coded, events) %}
    {% endif %}
    {{ return(events) }}
{% endmacro %}


{# A delete keeps only its key and place. A key change becomes two events. #}
{% macro _expand_events(load, coded) -%}
    {%- set old_key, moves = [], [] -%}
    {%- for old in load.old_columns -%}
        {%- do old_key.append('coalesce(' ~ old.quoted ~ ', ' ~ load.key[loop.index0].quoted ~ ')') -%}
        {%- do moves.append(old.quoted ~ ' <> ' ~ load.key[loop.index0].quoted) -%}
    {%- endfor -%}
    {%- set moved = '_hw_kind = 1 and (' ~ moves | join(' or ') ~ ')' -%}
    select
        {%- for column in load.columns %}
        {{ column.quoted if column in load.identity else 'case when _hw_kind = 1 then ' ~ column.quoted ~ ' end as ' ~ column.quoted }},
        {%- endfor %}
        {%- for old in load.old_columns %}
        case when {{ moved }} then {{ old_key[loop.index0] }} end as {{ old.quoted }},
        {%- endfor %}
        _hw_kind, cast({{ highwater._load_number(load) }} as bigint) as _hw_load
    from {{ coded }} as coded
    {%- if old_key %}
    union all
    select
        {%- for column in load.columns + load.old_columns %}
        {{ old_key[load.key.index(column)] if column in load.key else column.quoted if column in load.order else 'null' }},
        {%- endfor %}
        0, {{ highwater._load_number(load) }}
    from {{ coded }} as coded
    where {{ moved }}
    {%- endif %}
{%- endmacro %}


{% macro _check_events(load, batch, coded, events) %}
    {% set unordered = highwater._any_null(load.order) %}
    {% set query %}
        select
            {{ highwater._count_if('_hw_kind is null') }} as unknown,
            {{ highwater._count_if(unordered) }} as unordered,
            {{ highwater._count_if('_hw_kind = 2') }} as deletes
        from {{ coded }} as coded
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% set show = 'select ' ~ highwater._list(load.identity) ~ ', _hw_operation as operation from ' ~ coded ~ ' as coded where ' %}

    {% if found.unknown %}
        {% do highwater._refuse(
            found.unknown ~ " events have an operation code that means nothing: " ~ highwater._examples(show ~ '_hw_kind is null')
            ~ ". Map the codes to I, U and D (or c, r, u and d) in the SELECT. A truncate, or any other event that changes rows, has to be sent as such events."
        ) %}
    {% elif found.unordered %}
        {% do highwater._refuse(
            found.unordered ~ " events have a NULL sequence, so their order is unknown: " ~ highwater._examples(show ~ unordered)
            ~ ". Correct the feed, or give them a sequence in the SELECT."
        ) %}
    {% endif %}

    {# After the codes: a truncate has no key either, and must not be filtered out as a keyless row. #}
    {% do highwater._check_batch(load, batch, load.identity) %}
    {% if load.has_repeats %}
        {% do highwater._check_conflicts(
            '(select * from ' ~ events ~ ' where _hw_kind > 0)', load.identity, load.compared + load.old_columns + [{'quoted': '_hw_kind'}],
            "Add a column that orders them to `sequence`, which takes a list."
        ) %}
    {% endif %}
    {% do load.counts.update({'delete_events': found.deletes}) %}
{% endmacro %}


{# The same check across runs. An event that merely reads differently, having arrived as before, was corrected. #}
{% macro _check_against_applied(load, events, applied) %}
    {% set other_values = highwater._differ(load.compared | rejectattr('name', 'in', (load.identity + load.markers) | map(attribute='name') | list), 'events', 'applied')
        ~ ' and ' ~ highwater._differ([] if load.whole else load.arrival, 'events', 'applied') %}
    {% set examples = highwater._examples(
        'select ' ~ highwater._list(load.identity, 'events.') ~ ' from ' ~ events ~ ' as events join (' ~ applied ~ ') as applied on '
        ~ highwater._equal(load.identity, 'events', 'applied')
        ~ ' where events._hw_kind > 0 and applied._hw_kind > 0 and (events._hw_kind <> applied._hw_kind or (events._hw_kind = 1 and ' ~ other_values ~ '))'
    ) %}
    {% if examples %}
        {% do highwater._refuse(
            "some events have the key and sequence of other events that were applied before: " ~ examples
            ~ ". Add a column that orders them to `sequence`. If the earlier ones were wrong, delete them from the table or from "
            ~ load.ledger.relation ~ "."
        ) %}
    {% endif %}
{% endmacro %}
