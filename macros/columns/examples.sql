{# A check is a query that must return no rows. It has:
     rows, columns   the query, and the columns that the message may show: only keys and stamps
     cause, way_out  the words before and after the examples #}
{% macro _enforce(check) %}
    {% if check.columns %}
        {% set query %}
            select {{ highwater._readable_list(check.columns) }}
            from {{ highwater._subquery(check.rows) }} as examples
            limit 6
        {% endset %}
        {% set rows = highwater._query(query) %}
        {% if rows %}
            {% set examples = highwater._show_rows(rows[:5], check.columns, rows | length > 5) %}
            {% set message = check.cause | trim ~ ": " ~ examples ~ ". " ~ check.way_out %}
            {% do highwater._refuse(message, values=examples) %}
        {% endif %}
    {% elif highwater._has_rows(check.rows) %}
        {% do highwater._refuse(check.cause | trim ~ ". " ~ check.way_out) %}
    {% endif %}
{% endmacro %}


{# A select list of the columns as text, for _show_rows. #}
{% macro _readable_list(columns) %}
    {% for column in columns %}
        {% if column.kind == "float" %} cast({{ column.quoted }} as varchar)
        {% else %} {{ highwater._canonical(column.quoted, column.kind) }}
        {% endif %} as shown_{{ loop.index }}{{ "," if not loop.last }}
    {% endfor %}
{% endmacro %}


{% macro _show_rows(rows, columns, has_more) %}
    {% set shown = [] %}
    {% for row in rows %}
        {% set cells = [] %}
        {% for column in columns %}
            {% set text = row["shown_" ~ loop.index] %}
            {% do cells.append(column.name ~ "=" ~ ("NULL" if text is none else text[:60])) %}
        {% endfor %}
        {% do shown.append("(" ~ cells | join(", ") ~ ")") %}
    {% endfor %}
    {{ return(shown | join(", ") ~ (" and more" if has_more else "")) }}
{% endmacro %}
