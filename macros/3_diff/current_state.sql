{# The changes that make a table of current rows agree with `incoming`, which has one row for each
   key and marks a deleted one with `_hw_gone`. Each change is a row as it will be, with:
     _hw_action   'insert', 'update' or 'delete'
     _hw_arrived  it is a new row or version, so its stamp tells how late it came
     _hw_doubled  the table has its key more than once #}
{% macro _state_changes(load, incoming, stored, stale='false') %}
    {%- set now = highwater._time_literal(load.started_at) -%}
    {%- set hard = load.deletes == 'hard' -%}

    {%- if not stored -%}
    select
        {{ highwater._list(load.columns) }},
        {% if load.flags_deletes %}case when _hw_gone then {{ now }} end as _deleted_at,{% endif %}
        'insert' as _hw_action
    from {{ incoming }} as incoming
    {{ 'where not _hw_gone' if hard }}

    {%- else -%}
    {%- set is_new = 'stored.' ~ load.key[0].quoted ~ ' is null' -%}
    {%- set was_deleted = 'stored._deleted_at is not null' if load.flags_deletes else 'false' -%}
    {%- set changed = highwater._differ(load.compared | reject('in', load.key + load.unfilled), 'incoming', 'stored') -%}
    select * from (
        select
        {%- for column in load.columns %}
            {% if column.source -%} incoming.{{ column.quoted }},
            {#- A dropped column keeps its value until the row itself changes. #}
            {%- else -%} case when not {{ changed }} then stored.{{ column.quoted }} end as {{ column.quoted }},
            {%- endif %}
        {%- endfor %}
            {% if load.flags_deletes %}case when incoming._hw_gone then coalesce(stored._deleted_at, {{ now }}) end as _deleted_at,{% endif %}
            case
                when {{ is_new }} then {{ "case when not incoming._hw_gone then 'insert' end" if hard else "'insert'" }}
                when incoming._hw_gone{{ ' and not ' ~ was_deleted if not hard }} then 'delete'
                when stored._hw_doubled{{ ' or (' ~ was_deleted ~ ' and not incoming._hw_gone)' if load.flags_deletes }} then 'update'
                when {{ stale }} then null
                when {{ changed }}{{ ' or ' ~ highwater._differ(load.unfilled, 'incoming', 'stored') if load.unfilled }} then 'update'
            end as _hw_action,
            not incoming._hw_gone and ({{ is_new }} or {{ highwater._differ(load.order, 'incoming', 'stored') }}) as _hw_arrived,
            stored._hw_doubled
        from {{ incoming }} as incoming
        left join {{ stored }} as stored on {{ highwater._equal(load.key, 'stored', 'incoming') }}
    ) as compared
    where _hw_action is not null
    {%- endif -%}
{% endmacro %}


{# The stored rows that meet `condition`, one for each key. Only a whole read looks for doubled keys. #}
{% macro _stored_state(load, condition) %}
    {% if not load.target %}
        {{ return(none) }}
    {% elif load.running and (load.adopting or load.rekeyed) %}
        {% do highwater._check_stored_keys(load) %}
    {% endif %}

    {% set doubled = 'count(*) over (partition by ' ~ highwater._list(load.key) ~ ') > 1' if load.whole else 'false' %}
    {% set rows = 'select *, ' ~ doubled ~ ' as _hw_doubled from (' ~ highwater._stored_rows(load, condition) ~ ') as in_scope' %}
    {% if load.whole %}
        {{ return(highwater._step(load, 'stored', highwater._newest(load, '(' ~ rows ~ ' where not ' ~ highwater._any_null(load.key) ~ ')'), 'table')) }}
    {% endif %}
    {{ return(highwater._step(load, 'stored', rows)) }}
{% endmacro %}


{# The batch with one row for each key. #}
{% macro _latest_rows(load, batch) %}
    {% do highwater._check_batch(load, batch, load.key) %}
    {% if not load.has_repeats %}
        {{ return(batch) }}
    {% elif load.running %}
        {% do highwater._check_conflicts(
            '(' ~ highwater._newest(load, batch, ties=true) ~ ')', load.key + load.order | reject('in', load.key) | list, load.compared,
            "Correct them at the source, or " ~ ("add a column that tells them apart to `version`, which takes a list." if load.order
                else "name the column that tells the newer one in `version`.")
        ) %}
    {% endif %}
    {{ return(highwater._step(load, 'latest', highwater._newest(load, batch))) }}
{% endmacro %}
