{# A table that highwater did not fill, or filled by another key, may not have one row for each
   key. #}
{% macro _check_stored_keys(load) %}
    {% set shape, table = load.shape, load.run.table %}
    {% set has_null_key = highwater._any_null(shape.key) %}
    {% set unkeyed = highwater._count_rows(highwater._stored_rows(shape, table, has_null_key)) %}
    {% set new_columns = shape.key | rejectattr("stored") | list %}

    {% set problem %}
        {% if unkeyed and new_columns %}
            its key now has {{ highwater._spelled(new_columns) }}, which the stored rows lack.
            Rename the column in {{ table }}, or add and fill it.
            {% if load.spec.is_rebuildable %} Or rebuild with --full-refresh. {% endif %}
        {% elif unkeyed %}
            its table has {{ unkeyed }} rows with a NULL in the key, which no load can match.
            Give them a key, or remove them: delete from {{ table }} where {{ has_null_key }}
        {% endif %}
    {% endset %}
    {% do highwater._refuse_any([problem]) %}

    {% if not load.plan.is_asked %}
        {% set stored = highwater._subquery(highwater._stored_rows(shape, table)) %}
        {% do highwater._check_not_doubled(load, stored) %}
    {% endif %}
{% endmacro %}


{% macro _check_not_doubled(load, relation) %}
    {% set way_out %}
        A reconcile keeps one row for each, and also applies `deletes`:
        {{ highwater._reconcile_command(load.run.model) }}
    {% endset %}
    {% do highwater._enforce({
        "rows": highwater._repeated(relation, load.shape.merge_key),
        "columns": load.shape.merge_key,
        "cause": "its table holds some keys more than once",
        "way_out": way_out,
    }) %}
{% endmacro %}


{# A source that has lost most of its rows is far more often broken than right. #}
{% macro _check_mass_delete(run, before, after) %}
    {% set empties = before > 0 and after == 0 %}
    {% set halves = before >= 100 and after * 2 < before %}
    {% if (empties or halves) and not run.options.allow_mass_delete %}
        {% set message %}
            the source {{ "is empty" if after == 0 else "has lost most of its rows" }},
            and the table would go from {{ before }} current rows to {{ after }}. Check the source;
            a view last built under --empty or --sample stays cut short until it is run again.
            If the rows are really gone, run with --vars '{highwater_allow_mass_delete: true}'.
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endif %}
{% endmacro %}
