{# What a load notes of the table that it leaves, so that the next can tell a truncated or restored
   one: its row count, unless that takes a scan, and its greatest stamp up to the watermark. A table
   that `follows_changes` has no stamp, so its mark says only whether it has any row. Stamps under
   `least` are not looked at, which lets the engine skip most of the table. #}
{% macro _table_marks(table, stamp, watermark, follows_changes, least) %}
    {% set has_watermark = stamp and watermark is not none %}
    {% set marks %}
        {% if (has_watermark or follows_changes) and not highwater._engine_has("cheap_count") %}
            cast(null as bigint)
        {% else %}
            (select count(*) from {{ table }})
        {% endif %}
            as target_rows,
        {% if has_watermark %}
            (
                select {{ highwater._stamp_text(stamp, "mark") }}
                from (
                    select max({{ stamp.sql }}) as mark
                    from {{ table }}
                    where {{ stamp.sql }} <= {{ highwater._stamp_literal(stamp.type, watermark) }}
                        {% if least is not none %}
                            and {{ stamp.sql }} >= {{ highwater._stamp_literal(stamp.type, least) }}
                        {% endif %}
                ) as marked
            )
        {% elif follows_changes %}
            (select 'not empty' from {{ table }} limit 1)
        {% else %}
            cast(null as varchar)
        {% endif %}
            as target_mark
    {% endset %}
    {{ return(marks) }}
{% endmacro %}


{% macro _has_marks(found, last) %}
    {{ return(found.target_rows == last.target_rows and found.target_mark == last.target_mark) }}
{% endmacro %}


{# The column that a load has checked to be its window's, as a stamp, or none. #}
{% macro _checked_stamp(last, columns) %}
    {% for column in columns if column.quoted == last.settings.get("stamp", none) %}
        {{ return(highwater._stamp(column.quoted, column.type, last.settings.window[1])) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
