{# What else a SELECT's result can depend on than the tables that are watched. #}
{# The reason to read everything if the SELECT reads a table that cannot be watched, or none. #}
{% macro _unwatched_table(run, spec, select, logic, follows) %}
    {% set stamped = follows | selectattr("since") | list %}
    {% set stamped_ids = stamped | selectattr("parent") | map(attribute="parent")
        | map(attribute="id") | list %}
    {% set upstream = highwater._upstream(stamped_ids) %}

    {# A source that is a view is summed as it is, and one that is followed has its watermark. #}
    {% set names = [] %}
    {% for parent in upstream if parent.kind == "view" and parent.id not in stamped_ids %}
        {% do names.append(parent.table.identifier | lower) %}
    {% endfor %}
    {% set views = [] %}
    {% for view in logic.views if view.name | lower in names %}
        {% do views.append(view) %}
    {% endfor %}
    {% set outline = logic.outline if views == logic.views
        else highwater._logic_outline(run, spec, select, views) %}

    {% set known = upstream | selectattr("sql") | map(attribute="sql") | list
        + stamped | map(attribute="sql") | list %}
    {% for name in highwater._unknown_tables(outline, known) %}
        {{ return("as it reads " ~ name ~ ", which is no ref() or source() of this target") }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The same if it calls a function that gives another value each time. #}
{% macro _changing_function(state, logic) %}
    {% set changing = [
        "current_timestamp", "localtimestamp", "current_time", "localtime", "'now'", "now (",
        "get_current_timestamp (", "transaction_timestamp (", "statement_timestamp (",
        "clock_timestamp (", "current_localtimestamp (", "random (", "rand (", "uuid (",
        "gen_random_uuid (", "getvariable (", "current_setting (",
    ] %}
    {% for word in highwater._used_words(logic.outline, changing, state.columns) %}
        {{ return("as its SELECT uses " ~ word | replace(" (", "()")) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The session's date, if the SELECT depends on it. #}
{% macro _date_used(state, logic) %}
    {% set daily = ["current_date", "today (", "age (", "'today'", "'yesterday'", "'tomorrow'"] %}
    {% if not highwater._used_words(logic.outline, daily, state.columns) %}
        {{ return(none) }}
    {% endif %}
    {{ return(highwater._query("select cast(current_date as varchar) as today")[0].today) }}
{% endmacro %}


{# Those of `words` that the outline has, other than in a column that nothing reads. #}
{% macro _used_words(outline, words, output_columns) %}
    {% set text = highwater._outline_text(outline) %}
    {% set found = [] %}
    {% for word in words if " " ~ word ~ " " in text %} {% do found.append(word) %} {% endfor %}
    {% if not (found and output_columns) %} {{ return(found) }} {% endif %}

    {% set output = highwater._lower_names(output_columns) %}
    {% set unread = [] %}
    {% for part in outline if part.before == "as" and part.clause == "select" %}
        {% set name = highwater._unquoted(part.word) %}
        {% if name not in output and (text | replace('"', "")).count(" " ~ name ~ " ") == 1 %}
            {% do unread.append(name) %}
        {% endif %}
    {% endfor %}
    {{ return(highwater._used_words(highwater._without_columns(outline, unread), found, [])) }}
{% endmacro %}


{# The tables and files that the outline reads and that are not among the `known`, which are SQL. #}
{% macro _unknown_tables(outline, known) %}
    {% set row_makers = [
        "unnest", "generate_series", "range", "json_each", "jsonb_each", "json_each_text",
        "jsonb_each_text", "json_array_elements", "jsonb_array_elements",
        "json_array_elements_text", "jsonb_array_elements_text", "jsonb_to_recordset",
        "string_to_table", "regexp_split_to_table",
    ] %}
    {% set spellings = [] %}
    {% for sql in known %}
        {% set reference = highwater._table_reference(highwater._words(sql | lower)) %}
        {% for part in reference.path %}
            {% do spellings.append(highwater._spelling(reference, loop.index0)) %}
        {% endfor %}
    {% endfor %}

    {% set unknown = [] %}
    {% for reference in highwater._table_references(outline) %}
        {% set makes_rows = reference.is_function and reference.path[-1] in row_makers %}
        {% if not makes_rows and highwater._spelling(reference, 0) not in spellings %}
            {% do unknown.append(reference.path | join(".")) %}
        {% endif %}
    {% endfor %}
    {{ return(unknown) }}
{% endmacro %}


{# A reference without its first `skipped` names. A file is the same in either kind of quotes. #}
{% macro _spelling(reference, skipped) %}
    {% set text = reference.path[skipped:] | join(".") ~ " " ~ reference.argument %}
    {{ return(text | lower | replace("'", "")) }}
{% endmacro %}
