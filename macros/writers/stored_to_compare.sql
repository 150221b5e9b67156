{# The stored rows that have the keys of a window's batch, cheaper to read than `stored`. A row
   whose stamp is older than all of the batch's must differ from its new row, so its other values
   are left NULL. Such rows lie all over the table, and a column store is slow to fetch them. #}
{% macro _stored_to_compare(load, batch, stored) %}
    {% set shape, stamp = load.shape, load.stamp %}
    {% set stamps = shape.compared | selectattr("quoted", "eq", (stamp or {}).sql) | list %}
    {% set needs_old_values = load.run.never_updated or load.run.is_dry %}
    {% if needs_old_values or not (stamps and highwater._engine_has("columnar")) %}
        {{ return(stored) }}
    {% endif %}

    {% set query %}
        select {{ highwater._stamp_text(stamp, "min(" ~ stamp.sql ~ ")") }} as oldest
        from {{ batch.rows }}
        having min({{ stamp.sql }}) is not null
    {% endset %}
    {% set found = highwater._query(query) %}
    {% if not found %} {{ return(stored) }} {% endif %}

    {% set oldest = highwater._stamp_literal(stamp.type, found[0].oldest) %}
    {% set unread = highwater._without(shape.columns, shape.key + shape.order + stamps) %}
    (
        select *
        from {{ stored }} as stored
        where {{ stamp.sql }} >= {{ oldest }} or {{ stamp.sql }} is null
        union all
        select
            {%- for column in shape.table_columns %}
                {{ "null" if column in unread else column.quoted }},
            {%- endfor %}
            _hw_stamp,
            _hw_doubled
        from {{ stored }} as stored
        where {{ stamp.sql }} < {{ oldest }}
    )
{% endmacro %}
