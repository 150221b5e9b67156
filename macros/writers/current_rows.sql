{# What the writers that keep one row for each key have in common. Their `incoming` rows have one
   row for each key too, and mark a deleted one with `_hw_gone`. #}
{# The batch with one row for each key. #}
{% macro _latest_rows(load, batch) %}
    {% if not batch.has_repeats %} {{ return(batch.rows) }} {% endif %}
    {% set newest = highwater._newest(batch.rows, load.shape.key, load.shape.order) %}
    {{ return(highwater._step(load.workspace, "latest", newest)) }}
{% endmacro %}


{# Rows that tie for newest must be alike: nothing says which of them is right. #}
{% macro _tie_checks(shape, batch) %}
    {% if not batch.has_repeats %} {{ return([]) }} {% endif %}
    {% set way_out %}
        Correct them at the source, or
        {% if shape.order %}
            add a column that tells them apart to `version`, which takes a list.
        {% else %}
            name the column that tells the newer one in `version`.
        {% endif %}
    {% endset %}
    {% set tied = highwater._newest(batch.rows, shape.key, shape.order, ties=true) %}
    {% set identity = shape.key + highwater._without(shape.order, shape.key) %}
    {% set rows = highwater._subquery(tied) %}
    {{ return([highwater._conflict_check(rows, identity, shape.compared, way_out)]) }}
{% endmacro %}


{% macro _conflict_check(relation, identity, columns, way_out) %}
    {% set row_hash = highwater._engine("row_hash", columns) %}
    {% set rows %}
        {{ highwater._repeated(relation, identity) }} and min({{ row_hash }}) <> max({{ row_hash }})
    {% endset %}
    {% set cause %}
        the source has rows with the same {{ highwater._spelled(identity, " and ") }}
        but different values
    {% endset %}
    {{ return({"rows": rows, "columns": identity, "cause": cause, "way_out": way_out}) }}
{% endmacro %}


{# The stored rows that meet `condition`, with `_hw_doubled`. Only a whole read looks for
   doubles. In a window they also have their `_hw_stamp`. #}
{% macro _stored_state(load, condition, form=none) %}
    {% set shape = load.shape %}
    {% set rows = highwater._stored_rows(shape, load.run.table, condition) %}
    {% if load.plan.reads != "everything" %}
        {% set single %}
            select
                *,
                {% if load.stamp %} {{ load.stamp.sql }} as _hw_stamp, {% endif %}
                false as _hw_doubled
            from ({{ rows }}) as in_scope
        {% endset %}
        {{ return(highwater._step(load.workspace, "stored", single, form)) }}
    {% endif %}

    {% set counted %}
        (
            select
                *,
                count(*) over (partition by {{ highwater._list(shape.key) }}) > 1 as _hw_doubled
            from ({{ rows }}) as in_scope
            where not {{ highwater._any_null(shape.key) }}
        )
    {% endset %}
    {% set newest = highwater._newest(counted, shape.key, shape.order) %}
    {{ return(highwater._step(load.workspace, "stored", newest, "table")) }}
{% endmacro %}


{# The changes where there is no stored row to compare with. #}
{% macro _first_rows(load, incoming) %}
    {% set now = highwater._time_literal(load.run.started_at) %}
    select
        {{ highwater._list(load.shape.columns) }},
        {% if load.shape.has_deleted_at %}
            case when _hw_gone then {{ now }} end as _deleted_at,
        {% endif %}
        'insert' as _hw_action,
        false as _hw_arrived,
        false as _hw_doubled
    from {{ incoming }} as incoming
    {% if load.spec.deletes == "hard" %} where not _hw_gone {% endif %}
{% endmacro %}


{# The changes that make `stored` agree with `incoming`. `compared` are the columns that count, and
   `stale` has the `condition` for an incoming row to be too old, and the `action` that it gets. #}
{% macro _differing_rows(load, incoming, stored, compared, stale=none) %}
    {% set shape = load.shape %}
    {% set is_hard = load.spec.deletes == "hard" %}
    {% set now = highwater._time_literal(load.run.started_at) %}
    {% set is_new = "stored." ~ shape.key[0].quoted ~ " is null" %}
    {% set was_deleted = "stored._deleted_at is not null" if shape.has_deleted_at else "false" %}
    {% set filled = highwater._without(compared, shape.unfilled) %}
    {% set has_changed = highwater._differ(filled, "incoming", "stored") %}
    {% set never_updated = highwater._without(
        highwater._named(shape.selected, load.run.never_updated), shape.unfilled
    ) %}
    select *
    from
        (
            select
                {%- for column in shape.columns %}
                    {%- if column in never_updated %}
                        case
                            when {{ is_new }}
                            then incoming.{{ column.quoted }}
                            else stored.{{ column.quoted }}
                        end as {{ column.quoted }},
                    {%- elif column.source %} incoming.{{ column.quoted }},
                    {%- else %}
                        {#- A dropped column keeps its value until the row itself changes. #}
                        case
                            when not {{ has_changed }} then stored.{{ column.quoted }}
                        end as {{ column.quoted }},
                    {%- endif %}
                {%- endfor %}
                {%- if shape.has_deleted_at %}
                    case
                        when incoming._hw_gone then coalesce(stored._deleted_at, {{ now }})
                    end as _deleted_at,
                {%- endif %}
                case
                    {%- if is_hard %}
                        when incoming._hw_gone and {{ is_new }}
                        then null
                        when incoming._hw_gone
                        then 'delete'
                    {%- endif %}
                    when {{ is_new }}
                    then 'insert'
                    when incoming._hw_gone and not {{ was_deleted }}
                    then 'delete'
                    when stored._hw_doubled or ({{ was_deleted }} and not incoming._hw_gone)
                    then 'update'
                    {%- if stale %} when {{ stale.condition }} then {{ stale.action }} {%- endif %}
                    when {{ has_changed }}
                    then 'update'
                    when {{ highwater._differ(shape.unfilled, "incoming", "stored") }}
                    then 'update'
                end as _hw_action,
                not incoming._hw_gone
                and (
                    {{ is_new }} or {{ highwater._differ(shape.order, "incoming", "stored") }}
                ) as _hw_arrived,
                coalesce(stored._hw_doubled, false) as _hw_doubled
            from {{ incoming }} as incoming
            left join
                {{ stored }} as stored on {{ highwater._equal(shape.key, "stored", "incoming") }}
        ) as compared
    where _hw_action is not null
{% endmacro %}
