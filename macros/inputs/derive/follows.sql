{# The calls of changes(), each checked against the project and its input. A follow has the call's
   arguments (public/changes.sql), and:
     id       tells it from the model's other follows in the log
     parent   the input as dbt/lineage.sql gives it, or none if it is not this target's
     input    what to write after `from` to read it
     columns  the input's
     needed   the names of those that `by` uses #}
{% macro _resolve_follows(spec, select, logic) %}
    {% set names_read = [] %}
    {% for reference in highwater._table_references(logic.outline) %}
        {% do names_read.append(reference.path[-2:] | join(".")) %}
    {% endfor %}

    {% set follows = [] %}
    {% for call in spec.follows %}
        {% set parent = highwater._followed_parent(call, logic.upstream) %}
        {% set is_read = call.sql in select.unfiltered
            or call.name | lower in names_read
            or (call.schema ~ "." ~ call.name) | lower in names_read %}
        {% do highwater._check_followed(call, parent, is_read) %}

        {% set input = highwater._input_rows(select, call) %}
        {% set columns = highwater._columns_of("select * from " ~ input ~ " as input_rows") %}
        {% set by = [] %}
        {% for column in call.by %}
            {% do by.append(dict(column, sql=highwater._over_input(column.sql, call, columns))) %}
        {% endfor %}
        {% set expressions = by | map(attribute="sql") | join(", ") %}
        {% do follows.append(dict(
            call,
            id=loop.index ~ ": " ~ call.name,
            by=by,
            since=call.since and highwater._over_input(call.since, call, columns),
            parent=parent,
            input=input,
            columns=columns,
            needed=highwater._mentioned(expressions, highwater._lower_names(columns))
        )) %}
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
    {% call highwater._refuse_any() %}
        {% if not is_read %}
            `follows` lists {{ call.name }}, which the SELECT does not read. Take it out.
        {% elif parent and parent.kind != "table" and not call.since %}
            `follows` lists {{ call.name }}, which is a view and keeps no record of its changes.
            Give changes() the highwater model that the view reads, or a column to follow by a
            watermark, such as since='updated_at'.
        {% endif %}
    {% endcall %}
{% endmacro %}


{# A user's column or expression as SQL over the input's row alone, or a refusal. It may have been
   copied from the SELECT, with a table's alias. #}
{% macro _over_input(text, call, columns) %}
    {% set known = highwater._lower_names(columns) %}
    {% set sql = namespace(text=text) %}
    {% set words = highwater._words(text) %}
    {% for word, after, name in zip(words, words[1:], words[2:]) %}
        {% if after == "." and word | lower not in known and highwater._mentioned(name, known) %}
            {% set sql.text = sql.text | replace(word ~ "." ~ name, name) %}
        {% endif %}
    {% endfor %}

    {% for column in highwater._named(columns, highwater._names(sql.text)) %}
        {{ return(column.quoted) }}
    {% endfor %}
    {% if highwater._input_names(sql.text) and not highwater._mentioned(sql.text, known) %}
        {% call highwater._refuse() %}
            `follows` has {{ text }} for {{ call.name }}, which has no such column.
            Its columns are {{ highwater._spelled(columns) }}.
        {% endcall %}
    {% endif %}
    {{ return(sql.text) }}
{% endmacro %}


{# A query for the output values that the input's `rows` reach. #}
{% macro _reached_values(follow, rows) %}
    select
        {%- for column in follow.by %}
            {{ column.sql }} as {{ highwater._quote(column.name) }}{{ "," if not loop.last }}
        {%- endfor %}
    from {{ rows }} as input_rows
{% endmacro %}


{# The names of the output columns that a follow goes by. #}
{% macro _grouping(follow) %}
    {{ return(highwater._lower_names(follow.by) | join(", ")) }}
{% endmacro %}


{% macro _by_grouping(follows) %}
    {% set groups = {} %}
    {% for follow in follows %}
        {% set grouping = highwater._grouping(follow) %}
        {% do groups.update({grouping: groups.get(grouping, []) + [follow]}) %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}


{# The dbt ids of the inputs that a watermark follows. #}
{% macro _stamped_ids(follows) %}
    {% set parents = follows | selectattr("since") | map(attribute="parent") | select %}
    {{ return(parents | map(attribute="id") | list) }}
{% endmacro %}
