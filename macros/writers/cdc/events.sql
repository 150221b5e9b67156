{# A feed is a shape with what the macros in this folder also need:
     kinds     the values of `_hw_kind`
     arrival   the columns that say when or in which file an event came
     compared  the shape's, less those: an event delivered twice is still one event
     markers   the columns that a partial update can leave alone; see schema/markers.sql
     stamp, deletes, writer #}
{% macro _feed(spec, shape, stamp, landings) %}
    {% set stamps = [stamp.sql] if stamp else [] %}
    {% set arrival = shape.columns | selectattr("quoted", "in", stamps) | list %}
    {% for landing in landings %}
        {% do arrival.extend(highwater._named(shape.columns, ["_file"] + landing.folders)) %}
    {% endfor %}
    {% set arrival = highwater._without(arrival, shape.identity) %}
    {{ return(dict(
        shape,
        kinds=highwater._event_kinds(),
        arrival=arrival,
        compared=highwater._without(shape.compared, arrival),
        markers=[] if spec.unchanged is none else highwater._markers(shape, spec.unchanged),
        stamp=stamp,
        deletes=spec.deletes,
        writer=spec.writer
    )) }}
{% endmacro %}


{# The batch as events. An event has the table's columns, and:
     _hw_old_1, ...  for a key change, the key that it came from
     _hw_kind        see schema/feed.sql
     _hw_load        the number of the load that brought it
   A delete keeps only its key and sequence, and a truncate its sequence.
   A key change becomes two events. #}
{% macro _events(workspace, feed, batch_rows, load_number) %}
    {% set upsert = feed.kinds.upsert %}
    {% set changes_key %}
        _hw_kind = {{ upsert }} and (
            {%- for old, new in zip(feed.old_key, feed.key) %}
            {{ old.quoted }} <> {{ new.quoted }} {{ "or" if not loop.last }}
            {%- endfor %}
        )
    {% endset %}
    {% set previous_key = {} %}
    {% for old, new in zip(feed.old_key, feed.key) %}
        {% do previous_key.update({new.name: "coalesce(" ~ old.quoted ~ ", " ~ new.quoted ~ ")"}) %}
    {% endfor %}

    {% set sql %}
        select
            {%- for column in feed.columns %}
                {%- if column in feed.order %}
                    {{ column.quoted }},
                {%- elif column in feed.key %}
                    case when _hw_kind <> {{ feed.kinds.truncate }} then {{ column.quoted }} end
                        as {{ column.quoted }},
                {%- else %}
                    case when _hw_kind = {{ upsert }} then {{ column.quoted }} end
                        as {{ column.quoted }},
                {%- endif %}
            {%- endfor %}
            {%- for old, new in zip(feed.old_key, feed.key) %}
                case when {{ changes_key }} then {{ previous_key[new.name] }} end
                    as {{ old.quoted }},
            {%- endfor %}
            _hw_kind,
            cast({{ load_number }} as bigint) as _hw_load
        from {{ batch_rows }} as batch
        {%- if feed.old_key %}
            union all
            select
                {%- for column in feed.columns + feed.old_key %}
                    {%- if column in feed.key %}
                        {{ previous_key[column.name] }},
                    {%- elif column in feed.order %}
                        {{ column.quoted }},
                    {%- else %}
                        null,
                    {%- endif %}
                {%- endfor %}
                {{ feed.kinds.departure }} as _hw_kind,
                {{ load_number }} as _hw_load
            from {{ batch_rows }} as batch
            where {{ changes_key }}
        {%- endif %}
    {% endset %}
    {{ return(highwater._step(workspace, "events", sql, "view")) }}
{% endmacro %}


{% macro _event_rows(feed, events) %}
    select {{ highwater._list(feed.columns + feed.old_key) }}, _hw_kind, _hw_load
    from {{ events }} as events
{% endmacro %}


{# What was applied to `keys` before: each stored row as the event that wrote it, and the events
   `kept` in the ledger, if there is one. #}
{% macro _applied_events(feed, stored, kept, keys) %}
    select
        {{ highwater._list(feed.columns) }},
        {%- for old in feed.old_key %}
            cast(null as {{ old.type }}) as {{ old.quoted }},
        {%- endfor %}
        {{ feed.kinds.upsert }} as _hw_kind,
        0 as _hw_load
    from {{ stored }} as stored
    {% if kept %}
        union all
        {{ highwater._event_rows(feed, kept) }}
        where {{ highwater._has_key_in(feed.key, "events", keys) }}
    {% endif %}
{% endmacro %}
