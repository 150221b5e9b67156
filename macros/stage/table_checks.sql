{# A table that highwater did not fill, or filled by another key, may not have one row for each
   key. #}
{% macro _check_stored_keys(load) %}
    {% set shape, table = load.shape, load.run.table %}
    {% set has_null_key = highwater._any_null(shape.key) %}
    {% set unkeyed = highwater._count_rows(highwater._stored_rows(shape, table, has_null_key)) %}
    {% set new_columns = shape.key | rejectattr("stored") | list %}

    {% call highwater._refuse_any() %}
        {% if unkeyed and new_columns %}
            its key now has {{ highwater._spelled(new_columns) }}, which the stored rows lack.
            Rename the column in {{ table }}, or add and fill it.
            {% if load.spec.is_rebuildable %} Or rebuild with --full-refresh. {% endif %}
        {% elif unkeyed %}
            its table has {{ unkeyed }} rows with a NULL in the key, which no load can match.
            Give them a key, or move them to another table. They meet {{ has_null_key }}.
        {% endif %}
    {% endcall %}

    {% if not load.plan.is_asked %}
        {% set stored = highwater._subquery(highwater._stored_rows(shape, table)) %}
        {% do highwater._check_not_doubled(load, stored) %}
    {% endif %}
{% endmacro %}


{% macro _check_not_doubled(load, relation) %}
    {% set way_out %}
        If a key stands for many rows, as with delete+insert by day, use highwater.derive with no
        unique_key. If the extra rows are mistakes, a reconcile deletes all but one for each key,
        and also applies `deletes`: {{ highwater._reconcile_command(load.run.model) }}
    {% endset %}
    {% do highwater._enforce({
        "rows": highwater._repeated(relation, load.shape.merge_key),
        "columns": load.shape.merge_key,
        "cause": "its table holds some keys more than once",
        "way_out": way_out,
    }) %}
{% endmacro %}


{# A source that has lost most of its rows is far more often broken than right. #}
{% macro _check_mass_delete(load, before, after, collapsed=0) %}
    {% set run = load.run %}
    {% set empties = before > 0 and after == 0 %}
    {% set halves = (before >= 100 or load.spec.frozen) and after * 2 < before %}
    {% if (empties or halves) and not run.options.allow_mass_delete %}
        {% call highwater._refuse() %}
            the table would go from {{ before }} current rows to {{ after }},
            {% if collapsed %}
                because it would keep one row for each unique_key. If a key stands for many rows,
                as with delete+insert by day, use highwater.derive with no unique_key.
            {% elif load.spec.frozen %}
                because its SELECT no longer gives rows that `frozen` does not cover. If the input
                has purged them, widen `frozen`: they could not be computed again.
            {% else %}
                because its SELECT now gives {{ "no rows" if after == 0 else "far fewer" }}.
                Check the source; a view last built under --empty or --sample stays cut short until
                it is run again.
            {% endif %}
            If the rows should really go, run with
            {% if run.options.reconcile %}
                --vars '{highwater_reconcile: true, highwater_allow_mass_delete: true}'.
            {% else %} --vars '{highwater_allow_mass_delete: true}'.
            {% endif %}
        {% endcall %}
    {% endif %}
{% endmacro %}


{# When the way that keys are made changes, every row arrives as new. A table that keeps what its
   source lacks would then hold each twice. Such twins have the same version and stamp or, failing
   those, the same values. #}
{% macro _check_not_rekeyed(load, batch, kept, changes, counts) %}
    {% set shape = load.shape %}
    {% set others = highwater._without(shape.compared, shape.key + shape.unfilled) %}
    {% set stamps = others | selectattr("quoted", "eq", (load.stamp or {}).sql) | list %}
    {% set times = (shape.order + stamps)
        | selectattr("kind", "in", ["timestamp", "timestamptz"]) | list %}
    {% set alike = highwater._without(times, shape.key) or others %}
    {% if not alike or load.run.options.skip_reconcile %} {{ return(none) }} {% endif %}

    {% set row_hash = highwater._engine("row_hash", alike) %}
    {% set twins %}
        select * from {{ changes }}
        where _hw_action = 'insert'
            and {{ row_hash }} in (select {{ row_hash }} from ({{ kept }}) as kept)
    {% endset %}
    {% set twin_count = highwater._count_rows(twins) %}
    {% set follows_edit = load.survey.may_be_edited and twin_count * 2 > counts.inserted %}
    {% set is_most = twin_count * 2 > batch.totals.read %}
    {% if follows_edit or (is_most and twin_count >= 10) %}
        {% set cause %}
            its keys seem to be made in a new way, so the table would hold
            {{ highwater._plural(twin_count, "row") }} twice, under the old key and the new
        {% endset %}
        {% set way_out %}
            Put the key back as it was, or update the stored keys to match. If the rows are really
            new, add --vars '{highwater_skip_reconcile: true}' for one run.
        {% endset %}
        {% do highwater._enforce(
            {"rows": twins, "columns": shape.key, "cause": cause, "way_out": way_out}
        ) %}
    {% endif %}
{% endmacro %}
