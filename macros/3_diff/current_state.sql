{# The changes that make a table of current rows agree with `incoming`, which has one row for each
   key and marks a deleted one with `_hw_gone`. Each change is a row as it will be, with:
     _hw_action   'insert', 'update' or 'delete'
     _hw_arrived  it is a new row or version, so its stamp tells how late it came
     _hw_doubled  the table has its key more than once #}
{% macro _state_changes(load, incoming, stored, stale='false') %}
    {%- if not stored -%}
        {{ return(highwater._first_rows(load, incoming)) }}
    {%- endif -%}
    {%- set now = highwater._time_literal(load.started_at) -%}
    {%- set hard = load.deletes == 'hard' -%}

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
{%- endmacro %}


{# With no table to compare with, every row is new. #}
{% macro _first_rows(load, incoming) -%}
    select
        {{ highwater._list(load.columns) }},
        {% if load.flags_deletes %}case when _hw_gone then {{ highwater._time_literal(load.started_at) }} end as _deleted_at,{% endif %}
        'insert' as _hw_action
    from {{ incoming }} as incoming
    {{ 'where not _hw_gone' if load.deletes == 'hard' }}
{%- endmacro %}
