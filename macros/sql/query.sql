{# The rows of a query, as dicts. It runs in the model's transaction. #}
{% macro _query(sql) %}
    {% set cursor = adapter.add_query(sql)[1] %}
    {% set values = cursor.fetchall() %}
    {% set names = cursor.description | map('first') | list %}
    {% set rows = [] %}
    {% for row in values %}
        {% do rows.append(dict(zip(names, row))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro _run(sql) %}
    {% do adapter.execute(sql, auto_begin=true) %}
{% endmacro %}


{% macro _count_rows(sql) %}
    {{ return(highwater._query('select count(*) as row_count from (' ~ sql ~ ') as counted')[0].row_count) }}
{% endmacro %}
