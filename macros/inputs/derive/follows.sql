{# The calls of changes(), each checked against the project and its input. A follow has the call's
   arguments (public/changes.sql), and:
     id       the same for as long as the input and `by` are
     parent   the input as dbt/lineage.sql gives it, or none if it is not this target's
     columns  the input's
     needed   the names of those that `by` uses #}
{% macro _resolve_follows(spec, select, logic) %}
    {% set names_read = [] %}
    {% for reference in highwater._table_references(logic.outline) %}
        {% do names_read.append(reference.path[-1]) %}
    {% endfor %}

    {% set follows = [] %}
    {% for call in spec.follows %}
        {% set parent = highwater._followed_parent(call, logic.upstream) %}
        {% set is_read = call.sql in select.unfiltered or call.identifier | lower in names_read %}
        {% do highwater._check_followed(call, parent, is_read) %}

        {% set input = highwater._input_rows(select, call) %}
        {% set columns = highwater._columns_of("select * from " ~ input ~ " as input_rows") %}
        {% set expressions = call.by | map(attribute="sql") | join(", ") %}
        {% set follow = dict(
            call,
            id=local_md5(call.identifier ~ ": " ~ expressions)[:16],
            parent=parent,
            input=input,
            columns=columns,
            needed=highwater._mentioned(expressions, highwater._lower_names(columns))
        ) %}
        {% do highwater._check_by(follow) %}
        {% do follows.append(follow) %}
    {% endfor %}
    {{ return(follows) }}
{% endmacro %}


{% macro _followed_parent(call, upstream) %}
    {% for parent in upstream if parent.kind != "unknown" %}
        {% if call.is_ephemeral %} {% set is_it = parent.name == call.name %}
        {% else %} {% set is_it = parent.sql == call.sql or parent.table | string == call.sql %}
        {% endif %}
        {% if is_it %} {{ return(parent) }} {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# What to write after `from` to read an input. An ephemeral model needs its CTEs. #}
{% macro _input_rows(select, call) %}
    {% if not call.is_ephemeral %} {{ return(call.sql) }} {% endif %}
    {{ return(highwater._subquery(highwater._runnable(select, "select * from " ~ call.sql, []))) }}
{% endmacro %}


{% macro _check_followed(call, parent, is_read) %}
    {% set problem %}
        {% if not is_read %}
            `follows` lists {{ call.name }}, which the SELECT does not read. Take it out.
        {% elif parent and parent.kind != "table" and not call.since %}
            `follows` lists {{ call.name }}, which is a view and keeps no record of its changes.
            Give changes() the highwater model that the view reads, or a column to follow by a
            watermark, such as since='updated_at'.
        {% endif %}
    {% endset %}
    {% do highwater._refuse_any([problem]) %}
{% endmacro %}


{% macro _check_by(follow) %}
    {% set known = highwater._lower_names(follow.columns) %}
    {% set expressions = follow.by | map(attribute="sql") | list + [follow.since] %}
    {% for sql in expressions if sql %}
        {% set is_constant = not highwater._input_names(sql) %}
        {% if not (is_constant or highwater._mentioned(sql, known)) %}
            {% set message %}
                `follows` has {{ sql }} for {{ follow.name }}, which has no such column.
                Its columns are {{ highwater._spelled(follow.columns) }}.
            {% endset %}
            {% do highwater._refuse(message) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# A query for the output values that the input's `rows` reach. #}
{% macro _reached_values(follow, rows) %}
    select
        {%- for column in follow.by %}
            {{ column.sql }} as {{ highwater._quote(column.name) }}{{ "," if not loop.last }}
        {%- endfor %}
    from {{ rows }} as {{ highwater._quote(follow.name) }}
{% endmacro %}
