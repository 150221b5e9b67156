{# The changes that make the stored rows in scope equal the batch. Rows are matched by their key or,
   with none, by all their values, and twins by their number among the twins. A table cannot be
   told to drop one twin, so it drops them all, and those that stay are a 'rewrite'. A change
   is left out if the row is frozen before it and after. #}
{% macro _derive_changes(load, batch) %}
    {% set shape, workspace = load.shape, load.workspace %}
    {% set checks = highwater._unique_key_checks(shape, batch) %}
    {% if batch.replaces_table or not load.run.table %}
        {% set all_rows = "(select *, false as _hw_gone from " ~ batch.rows ~ " as batch)" %}
        {{ return(highwater._changes({
            "sql": highwater._first_rows(load, all_rows),
            "checks": checks,
            "row_count": (batch.totals or {}).read,
            "replaces_all": batch.replaces_table,
        })) }}
    {% endif %}

    {% set rows = highwater._stored_rows(shape, load.run.table, batch.scope) %}
    {% set in_scope = highwater._scoped(rows, load.plan.scopes, in_table=true) %}
    {% set is_whole_table = batch.scope == "true" and load.plan.reads == "everything" %}
    {% set form = none if is_whole_table else "table" %}
    {% set all_stored = highwater._step(workspace, "stored", in_scope, form) %}
    {% set frozen = highwater._frozen_now(load) %}
    {% set is_unique = shape.key and load.state.is_trusted %}
    {% set incoming = highwater._numbered_twins(shape, batch.rows, frozen, is_unique) %}
    {% set stored = highwater._numbered_twins(shape, all_stored, frozen, is_unique) %}
    {% set is_same %}
        {{ highwater._alike(shape.merge_key, "incoming", "stored") }}
        and incoming._hw_twin = stored._hw_twin
    {% endset %}

    {# DuckDB 1.5 would run `not exists` by first collecting every stored key. #}
    {% set sql %}
        select *, false as _hw_arrived, false as _hw_doubled
        from (
            select
                {{ highwater._list(shape.columns, "incoming.") }},
                case
                    when incoming._hw_frozen and coalesce(stored._hw_frozen, true) then null
                    when stored._hw_twin is null then 'insert'
                    when {{ highwater._differ(shape.compared, "incoming", "stored") }} then 'update'
                    when stored._hw_twins > incoming._hw_twins then 'rewrite'
                end as _hw_action
            from {{ incoming }} as incoming
            left join {{ stored }} as stored on {{ is_same }}
            union all
            select {{ highwater._list(shape.columns, "stored.") }}, 'delete'
            from {{ stored }} as stored
            left join {{ incoming }} as incoming on {{ is_same }}
            where incoming._hw_twin is null and not stored._hw_frozen
        ) as compared
        where _hw_action is not null
    {% endset %}
    {{ return(highwater._changes({
        "sql": sql,
        "checks": checks,
        "stored": all_stored,
        "kept": frozen and "select * from " ~ stored ~ " as stored where _hw_frozen",
    })) }}
{% endmacro %}


{# `frozen`, once the table is built. An empty table is not, and nor is one built from a sample. #}
{% macro _frozen_now(load) %}
    {% set is_sample = load.state.last and not load.state.logged %}
    {% if is_sample or not load.spec.frozen %} {{ return(none) }} {% endif %}
    {% set any_row = load.run.prelude ~ "select 1 from " ~ load.run.table %}
    {{ return(load.spec.frozen if highwater._has_rows(any_row) else none) }}
{% endmacro %}


{# The rows, each with its number `_hw_twin` among `_hw_twins`. #}
{% macro _numbered_twins(shape, rows, frozen, is_unique) %}
    {% set twins = "partition by " ~ highwater._engine("row_hash", shape.merge_key) | trim %}
    (
        select
            *,
            {{ highwater._holds(frozen) }} as _hw_frozen,
            {% if is_unique %} 1 as _hw_twin, 1 as _hw_twins
            {% else %}
                row_number() over ({{ twins }}) as _hw_twin,
                count(*) over ({{ twins }}) as _hw_twins
            {% endif %}
        from {{ rows }} as all_rows
    )
{% endmacro %}


{% macro _unique_key_checks(shape, batch) %}
    {% if not (shape.key and batch.has_repeats) %} {{ return([]) }} {% endif %}
    {{ return([{
        "rows": highwater._repeated(batch.rows, shape.key),
        "columns": shape.key,
        "cause": "the SELECT gives several rows for one unique_key",
        "way_out": "Correct the SELECT or the key. If that is meant, remove unique_key.",
    }]) }}
{% endmacro %}
