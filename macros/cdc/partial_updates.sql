{# A partial update marks the columns that it leaves alone. Nothing here runs without `unchanged`. #}

{# The columns that can be marked, each with `marked`, the condition that it is. #}
{% macro _markers(load) %}
    {% set values = load.columns | selectattr('source') | reject('in', load.key + load.order) | list %}
    {% set markers = [] %}
    {% if load.unchanged is mapping %}
        {% for column, marker in zip(highwater._pick(values, highwater._names(load.unchanged | list), '`unchanged`'), load.unchanged.values()) %}
            {% set type = 'varchar' if column.kind == 'text' else column.type %}
            {% set value = highwater._comparable('cast(' ~ column.quoted ~ ' as ' ~ type ~ ')', column) %}
            {% set mark = highwater._comparable('cast(' ~ highwater._literal(marker) ~ ' as ' ~ type ~ ')', column) %}
            {% do markers.append(dict(column, marked='(' ~ value ~ ' is not distinct from ' ~ mark ~ ')')) %}
        {% endfor %}
    {% else %}
        {# In a JSON, list or binary column, the text comes as a string, a list of one, or bytes. #}
        {% set text = load.unchanged %}
        {% for column in values if column.kind in ['text', 'other', 'nested', 'binary'] %}
            {% set forms = [] %}
            {% for form in {'text': [text], 'binary': [text.encode().hex()]}.get(column.kind, [text, tojson(text), tojson([text])]) %}
                {% do forms.append(highwater._literal(form)) %}
            {% endfor %}
            {% do markers.append(dict(column, marked='coalesce(' ~ highwater._engine('text', column.quoted, column) ~ ' in (' ~ forms | join(', ') ~ '), false)')) %}
        {% endfor %}
    {% endif %}
    {{ return(markers) }}
{% endmacro %}


{# Whether an event takes a value from the row under its old key. #}
{% macro _inherits(load) -%}
    (_hw_old_1 is not null and ({{ load.markers | join(' or ', attribute='marked') }}))
{%- endmacro %}


{# The batch's keys, and those joined by a partial key change: a late event may reach across one. #}
{% macro _linked_keys(load, events, ledger) %}
    {% set sql %}
    select {{ highwater._list(load.key) }} from {{ events }}
    {%- for side in [load.key, load.old_columns] %}
    union
    select {{ highwater._list(side) }} from {{ ledger }} as ledger where {{ highwater._inherits(load) }}
    {%- endfor %}
    {% endset %}
    {{ return(highwater._step(load, 'keys', sql, 'table')) }}
{% endmacro %}


{% macro _one_copy_each(load, sql) -%}
    select * from (
        select *, row_number() over (partition by {{ highwater._list(load.identity) }}, _hw_kind order by {{ highwater._copy_order(load) }}) as _hw_copy
        from ({{ sql }}) as copies
    ) as numbered
    where _hw_copy = 1
{%- endmacro %}


{# Replaces each marker with the last real value in the row's life, or NULL until that arrives. #}
{% macro _complete_events(load, events) %}
    {% set in_order = 'order by ' ~ highwater._list(load.order, suffix=' nulls first') ~ ', _hw_kind' %}
    {% set life = highwater._lives(load, events, in_order) %}
    {% set marked = load.markers | map(attribute='name') | list %}
    {% set sql %}
    select
        {%- for column in load.columns %}
        {%- if column.name in marked %}{% set run = '_hw_run_' ~ marked.index(column.name) %}
        case when {{ run }} > 0 then first_value({{ column.quoted }}) over (partition by _hw_life, {{ run }} {{ in_order }}) end as {{ column.quoted }},
        {%- else %}
        {{ column.quoted }},
        {%- endif %}
        {%- endfor %}
        _hw_kind, _hw_load
    from (
        {#- Counting real values so far numbers each run of a value and the markers after it. #}
        select *
            {%- for column in load.markers %},
            {{ highwater._count_if('_hw_kind = 1 and not ' ~ column.marked) }} over (partition by _hw_life {{ in_order }} rows unbounded preceding) as _hw_run_{{ loop.index0 }}
            {%- endfor %}
        from {{ life }} as lives
    ) as runs
    {% endset %}
    {{ return(highwater._step(load, 'completed', sql)) }}
{% endmacro %}


{# Numbers each life of a row in `_hw_life`. A delete ends a life; a key change carries it to the new key. #}
{% macro _lives(load, events, in_order) %}
    {% set key = highwater._list(load.key) %}
    {% set inherits = highwater._inherits(load) if load.old_key else 'false' %}
    {% set sql %}
    select *, dense_rank() over (order by {{ key }}, _hw_breaks) as {{ '_hw_span' if load.old_key else '_hw_life' }}
    from (
        select
            *,
            {{ inherits }} as _hw_inherits,
            {{ highwater._count_if('_hw_kind <> 1 or ' ~ inherits) }} over (partition by {{ key }} {{ in_order }} rows unbounded preceding)
                - case when _hw_kind <> 1 then 1 else 0 end as _hw_breaks
        from {{ events }} as events
    ) as broken
    {% endset %}
    {% set spans = highwater._step(load, 'spans', sql, 'table' if load.old_key else none) %}
    {% if not load.old_key %}
        {{ return(spans) }}
    {% endif %}

    {% set sql %}
    select arriving._hw_span as span, leaving._hw_span as parent
    from {{ spans }} as arriving
    join {{ spans }} as leaving on leaving._hw_kind = 0 and {{ highwater._equal(load.order | reject('in', load.key), 'leaving', 'arriving') }}
        {%- for column in load.key %} and leaving.{{ column.quoted }} = arriving._hw_old_{{ loop.index }}{% endfor %}
    where arriving._hw_inherits
    {% endset %}
    {% set origins = highwater._first_spans(load, highwater._step(load, 'links', sql, 'table')) %}

    {% set sql %}
    select spans.*, coalesce(origins.parent, spans._hw_span) as _hw_life
    from {{ spans }} as spans
    left join {{ origins }} as origins on origins.span = spans._hw_span
    {% endset %}
    {{ return(highwater._step(load, 'lives', sql)) }}
{% endmacro %}


{# Follows each span's parents to the first, doubling the distance in each round. Trino cannot plan
   a recursive query this deep. A dry run cannot look, and follows 16 key changes. #}
{% macro _first_spans(load, links, round=1) %}
    {% set with_parents = links ~ ' as links left join ' ~ links ~ ' as parents on parents.span = links.parent' %}
    {% if (not highwater._query('select 1 from ' ~ with_parents ~ ' where parents.span is not null limit 1') if load.running else round > 4) %}
        {{ return(links) }}
    {% endif %}
    {% set sql = 'select links.span, coalesce(parents.parent, links.parent) as parent from ' ~ with_parents %}
    {{ return(highwater._first_spans(load, highwater._step(load, 'links_' ~ round, sql, 'table'), round + 1)) }}
{% endmacro %}
