{# Every row is written, as on a first build. Between reloads the batch is empty. #}
{% macro _reload_changes(load, batch) %}
    {% set incoming %}
        (select *, false as _hw_gone from {{ highwater._latest_rows(load, batch) }} as latest)
    {% endset %}
    {{ return(highwater._changes({
        "sql": highwater._first_rows(load, incoming),
        "checks": highwater._tie_checks(load.shape, batch),
        "row_count": batch.key_count,
        "replaces_all": load.run.table is not none and load.plan.reads == "everything",
    })) }}
{% endmacro %}
