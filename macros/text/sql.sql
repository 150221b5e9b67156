{% macro _literal(value) %}
    {% if value is none %} {{ return("null") }}
    {% elif value is number %} {{ return(value | string) }}
    {% endif %}
    {{ return("'" ~ value | string | replace("'", "''") ~ "'") }}
{% endmacro %}


{# The columns' quoted names, each between `prefix` and `suffix`, with commas. #}
{% macro _list(columns, prefix="", suffix="") %}
    {% set separator = suffix ~ ", " ~ prefix %}
    {{ return(prefix ~ columns | map(attribute="quoted") | join(separator) ~ suffix) }}
{% endmacro %}


{% macro _equal(columns, left, right, equals="=") -%}
    {%- for column in columns -%}
        {{ left }}.{{ column.quoted }} {{ equals }} {{ right }}.{{ column.quoted }}
        {%- if not loop.last %} and {% endif -%}
    {%- endfor -%}
{%- endmacro %}


{% macro _any_null(columns) -%}
    ({{ columns | map(attribute="quoted") | join(" is null or ") }} is null)
{%- endmacro %}


{% macro _count_if(condition) -%} count(case when {{ condition }} then 1 end) {%- endmacro %}


{# Whether a row_number() is 1. DuckDB 1.5 rewrites the plain test, and can then mix up columns. #}
{% macro _is_first(place) -%} greatest({{ place }}, 1) = 1 {%- endmacro %}


{# The numbers in a type's brackets: [9, 2] for decimal(9,2). #}
{% macro _type_sizes(type) %}
    {% if "(" not in type %} {{ return([]) }} {% endif %}
    {{ return(type.split("(")[1].split(")")[0].split(",") | map("trim") | map("int") | list) }}
{% endmacro %}


{% macro _subquery(sql) %}
    {# The line break ends a comment on the query's last line. #}
    {{ return("(\n" ~ sql | trim ~ "\n)") }}
{% endmacro %}


{% macro _as_comment(text) %}
    {% set lines = text | trim | replace("\r\n", "\n") | replace("\r", "\n") %}
    {{ return("-- " ~ lines | replace("\n", "\n-- ")) }}
{% endmacro %}


{# Engines limit how many arguments a function takes, so many are joined in halves. #}
{% macro _concat(parts) %}
    {% if parts | length > 90 %}
        {% set half = parts | length // 2 %}
        {% set parts = [highwater._concat(parts[:half]), highwater._concat(parts[half:])] %}
    {% endif %}
    {{ return("concat(" ~ parts | join(",\n") ~ ")") }}
{% endmacro %}


{# A user's condition, as one that is never NULL. With none, it is false. #}
{% macro _holds(condition) %}
    {{ return("coalesce(" ~ highwater._subquery(condition or "false") ~ ", false)") }}
{% endmacro %}
