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


{# Whether the SELECT is a plain scan of tables that nothing can change while dbt runs. Files, and
   databases of other kinds, can change between two reads. #}
{% macro _can_be_read_twice(logic) %}
    {% if not highwater._engine_has("stable_reads") %} {{ return(false) }}
    {% elif not highwater._is_row_wise(logic.outline) %} {{ return(false) }}
    {% elif highwater._changing_function(logic, []) %} {{ return(false) }}
    {% endif %}

    {% set tables = logic.upstream | selectattr("table") | map(attribute="table") | map("string") %}
    {% if highwater._unknown_tables(logic.outline, tables | list) %} {{ return(false) }} {% endif %}
    {{ return(not highwater._engine("has_outside_storage")) }}
{% endmacro %}
