{# The reason to read everything if the SELECT reads a table that cannot be watched, or none. #}
{% macro _unwatched_table(run, spec, select, logic, follows) %}
    {% set stamped_ids = highwater._stamped_ids(follows) %}
    {% set upstream = highwater._upstream(stamped_ids) %}

    {# A source that is a view is summed as it is, and one that is followed has its watermark. #}
    {% set names = [] %}
    {% for parent in upstream if parent.kind == "view" and parent.id not in stamped_ids %}
        {% do names.append(parent.table.identifier) %}
    {% endfor %}
    {% set outline = highwater._outline_with_views(run, spec, select, logic, names) %}

    {% set known = upstream | selectattr("sql") | map(attribute="sql") | list
        + follows | selectattr("since") | map(attribute="sql") | list %}
    {% for name in highwater._unknown_tables(outline, known) %}
        {{ return("as it reads " ~ name ~ ", which is no ref() or source() of this target") }}
    {% endfor %}
    {{ return(none) }}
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
