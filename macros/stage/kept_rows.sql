{# A purged row cannot be computed again. So a `frozen` that is too narrow must not change a row
   that was kept: by the last load's `frozen`, by release 0.2.0, or by a table with no log. #}
{% macro _check_kept_rows(load, stored, changes) %}
    {% set earlier = load.state.logged.get("frozen", none) %}
    {% if load.run.options.allow_mass_delete %} {{ return(none) }}
    {% elif earlier %} {{ return(highwater._check_frozen_rows(load, stored, changes, earlier)) }}
    {% elif not load.spec.frozen %} {{ return(none) }}
    {% endif %}

    {% set groups = highwater._existing_beside(this, "groups") %}
    {% if groups %} {% do highwater._check_purged_groups(load, stored, changes, groups) %}
    {% elif load.state.is_adopted %}
        {% set columns = highwater._list(highwater._telling_columns(load)) %}
        {% set shrinking %}
            select {{ columns }}
            from {{ changes }}
            group by {{ columns }}
            having {{ highwater._count_if("_hw_action = 'delete'") }}
                > {{ highwater._count_if("_hw_action = 'insert'") }}
        {% endset %}
        {% do highwater._refuse_losing(load, shrinking, "that the input no longer has") %}
    {% endif %}
{% endmacro %}


{# Under the same `frozen`, such rows change only by leaving it. A copied row may, as it holds no
   more than the input has. A total may not. #}
{% macro _check_frozen_rows(load, stored, changes, earlier) %}
    {% set lost = highwater._changed_among(load, stored, changes, highwater._holds(earlier)) %}
    {% if not highwater._has_rows(lost) %} {{ return(none) }} {% endif %}
    {% set outline = highwater._logic(load.run, load.spec, load.select).outline %}
    {% if earlier != load.spec.frozen or not highwater._is_row_wise(outline, joins=true) %}
        {% do highwater._refuse_losing(load, lost, "that were frozen") %}
    {% endif %}
{% endmacro %}


{# `groups` is the table in which release 0.2.0 listed what it kept; see docs/formats.md. It has not
   seen a purge since the last run that had changes, so any unexplained change is refused too. #}
{% macro _check_purged_groups(load, stored, changes, groups) %}
    {% for row in highwater._query("select distinct grouped_by from " ~ groups) %}
        {% set columns = highwater._named(load.shape.table_columns, row.grouped_by.split(", ")) %}
        {% set is_purged %}
            {{ highwater._checksum(columns) }} in (
                select group_id
                from {{ groups }}
                where grouped_by = {{ highwater._literal(row.grouped_by) }}
                    and (is_cut or rows_left = 0)
            )
        {% endset %}
        {% set purged = highwater._changed_among(load, stored, changes, is_purged) %}
        {% do highwater._refuse_losing(load, purged, "that were kept after a purge") %}
    {% endfor %}

    {% set is_outside = "not " ~ highwater._in_scopes(load.survey.scopes) %}
    {% set others = highwater._changed_among(load, stored, changes, is_outside) %}
    {% do highwater._refuse_losing(load, others, "that a purge may have reached") %}
{% endmacro %}


{# A query for the `stored` rows that meet `condition`, and are to be updated or deleted. #}
{% macro _changed_among(load, stored, changes, condition) %}
    select *
    from (select * from {{ stored }} as stored_rows where {{ condition }}) as stored
    where
        exists (
            select 1
            from {{ changes }} as changed
            where
                changed._hw_action in ('update', 'delete')
                and {{ highwater._alike(load.shape.merge_key, "stored", "changed") }}
        )
{% endmacro %}


{# The columns that tell the user which rows are meant. #}
{% macro _telling_columns(load) %}
    {% set columns = load.shape.columns %}
    {% set frozen = load.spec.frozen or load.state.logged.frozen %}
    {% set names = highwater._mentioned(frozen, highwater._lower_names(columns)) %}
    {{ return(load.shape.key or highwater._named(columns, names)) }}
{% endmacro %}


{% macro _refuse_losing(load, rows, which) %}
    {% set way_out %}
        They may hold more than the input does now. To leave them as they are, make `frozen` cover
        them, both as they are stored and as the SELECT gives them. To let them change, run once
        with --vars '{highwater_allow_mass_delete: true}'.
    {% endset %}
    {% do highwater._enforce({
        "rows": rows,
        "columns": highwater._telling_columns(load),
        "cause": "it would change or delete rows " ~ which,
        "way_out": way_out,
    }) %}
{% endmacro %}
