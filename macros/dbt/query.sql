{# The rows of a query, as dicts. Select only text, numbers, booleans and zone-less times:
   dbt 2 mangles lists, so send those as JSON text. #}
{% macro _query(sql) %}
    {% set table = adapter.execute(highwater._in_session(sql), auto_begin=true, fetch=true)[1] %}
    {% set rows = [] %}
    {% for row in table.rows %}
        {% do rows.append(dict(zip(table.column_names, row))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro _run(sql) %}
    {% do adapter.execute(highwater._in_session(sql), auto_begin=true) %}
{% endmacro %}


{# Sends a statement along with the next one, which saves a call to the database. #}
{% macro _run_soon(sql) %}
    {% set earlier = highwater._take_over("queued") or "" %}
    {% do highwater._hand_over("queued", earlier ~ sql ~ "\n;\n") %}
{% endmacro %}


{% macro _send_queued() %}
    {% set queued = highwater._take_over("queued") %}
    {% if queued %} {% do highwater._run(queued[:-3]) %} {% endif %}
{% endmacro %}


{% macro _has_rows(sql) %}
    {% set query %}
        select 1 as found from {{ highwater._subquery(sql) }} as probed limit 1
    {% endset %}
    {{ return(highwater._query(query) | length > 0) }}
{% endmacro %}


{% macro _count_rows(sql) %}
    {% set query %}
        select count(*) as row_count from {{ highwater._subquery(sql) }} as counted
    {% endset %}
    {{ return(highwater._query(query)[0].row_count | int) }}
{% endmacro %}


{# A query's column names and exact types, from the driver's cursor. Only dbt 1 has one. #}
{% macro _cursor_columns(sql) %}
    {% set cursor = adapter.add_query(highwater._in_session(sql))[1] %}
    {% do cursor.fetchall() %}
    {% set columns = [] %}
    {% for column in cursor.description %}
        {% do columns.append({"name": column[0], "type": column[1]}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro _commit() %}
    {% do highwater._send_queued() %}
    {% if highwater._keeps_session() %} {% do adapter.commit() %} {% endif %}
{% endmacro %}


{# The SELECT is read before dbt would run the model's sql_header, so highwater runs it. #}
{% macro _open_sql_header() %}
    {% set header = config.get("sql_header") %}
    {% if header and highwater._keeps_session() %}
        {% do highwater._run(header) %}
        {# dbt must not run it a second time, so it is out of the config until the post-hook. #}
        {% do highwater._hand_over("hidden header", config.model.config.extra.pop("sql_header")) %}
    {% elif header %} {% do highwater._hand_over("session header", header) %}
    {% endif %}
{% endmacro %}


{% macro _close_sql_header() %}
    {% set header = highwater._take_over("hidden header") %}
    {% if header %} {% do config.model.config.extra.update({"sql_header": header}) %} {% endif %}
    {% do highwater._take_over("session header") %}
{% endmacro %}


{% macro _in_session(sql) %}
    {% set sql = (highwater._take_over("queued") or "") ~ sql %}
    {% set header = highwater._handed_over("session header") %}
    {{ return(header ~ "\n;\n" ~ sql if header else sql) }}
{% endmacro %}
