{# A query's rows in the shape's columns and types. A feed's also have their `_hw_kind`. #}
{% macro _source_rows(shape, sql) %}
    {% set instructions = [shape.operation] + shape.old_key if shape.operation else [] %}
    {% set rows %}
        select {{ highwater._project(shape.columns + instructions, "source") }}
        from {{ highwater._subquery(sql) }} as source_rows
    {% endset %}
    {% if not shape.operation %} {{ return(rows) }} {% endif %}
    select *, {{ highwater._event_kind() }} as _hw_kind
    from ({{ rows }}) as coded
{% endmacro %}


{# The table's rows that meet `condition`, in the shape's columns and types. #}
{% macro _stored_rows(shape, table, condition="true") %}
    select *
    from
        (
            select {{ highwater._project(shape.table_columns, "stored") }} from {{ table }}
        ) as stored_rows
    where {{ condition }}
{% endmacro %}
