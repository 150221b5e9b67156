{# Whether the source again has a row that a whole read deleted, and the window would not read it.
   apply/absent.sql keeps the keys to watch for. #}
{% macro _has_returned_rows(run, spec, select, state) %}
    {% set absent = highwater._existing_beside(run.table, "absent") %}
    {% if not absent or select.reads_files %} {{ return(false) }} {% endif %}

    {% set key = highwater._named(state.columns, spec.key) %}
    {% set wide_open = highwater._wide_open(select.unfiltered) %}
    {% set source = highwater._runnable(select, select.unfiltered, wide_open) %}
    {% set is_current = "_deleted_at is null" if spec.deletes == "soft" else "true" %}
    {% set current = "(select * from " ~ run.table ~ " where " ~ is_current ~ ")" %}

    {% set returned %}
        select *
        from {{ highwater._subquery(source) }} as source_rows
        where {{ highwater._has_key_in(key, "source_rows", absent) }}
            and not {{ highwater._has_key_in(key, "source_rows", current) }}
            {% if state.watermark is not none %}
                and not {{ highwater._is_in_window(state, select.window) }}
            {% endif %}
    {% endset %}
    {{ return(highwater._has_rows(returned)) }}
{% endmacro %}
