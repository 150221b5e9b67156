{# 1,204.50 or 1.204,50; see spellings.sql. #}
{# The first way has a decimal point, and the second a decimal comma. #}
{% macro _number_tests(value) %}
    {% set signed = highwater._with_plain_sign(value) %}
    {% set ways = [] %}
    {% for thousands, mark in [(",", "\\."), (".", ",")] %}
        {% set grouped = "[1-9]\\d{0,2}([" ~ thousands ~ "''\\pZ]\\d{3})+" %}
        {% set number = "[+-]?(\\d*|" ~ grouped ~ ")(" ~ mark ~ "\\d*)?([eE][+-]?\\d+)?" %}
        {% do ways.append("regexp_full_match(" ~ signed ~ ", '" ~ number ~ "')") %}
    {% endfor %}
    {{ return({
        "first": ways[0],
        "second": ways[1],
        "matters": "regexp_matches(" ~ value ~ ", '[.,]')",
        "is_plain": "regexp_full_match(" ~ value ~ ", '[+-]?\\d*(\\.\\d*)?')",
    }) }}
{% endmacro %}


{# A negative number may be written (3.25) or 3.25-, or with a typeset minus sign. #}
{% macro _with_plain_sign(value) -%}
    regexp_replace({{ value }}, '^(?:\x{2212}(\d.*)|\((\d.*)\)|(\d.*)-)$', '-\1\2\3')
{%- endmacro %}


{% macro _respelled_number(field, fields, files, csv, call) %}
    {% set with_point, with_comma = [], [] %}
    {% for file in files %}
        {% set mark = call.decimal or highwater._decimal_mark(field, fields, file, csv) %}
        {% if mark == "," %} {% do with_comma.append(file.path) %}
        {% elif call.decimal or file["is_spelled_" ~ field.id] %}
            {% do with_point.append(file.path) %}
        {% endif %}
    {% endfor %}
    {% if not (with_point or with_comma) %} {{ return(field.sql) }} {% endif %}

    {% set value = "trim(" ~ field.sql ~ ")" %}
    {% set signed = highwater._with_plain_sign(value) %}
    {% set tests = highwater._number_tests(value) %}
    {% set number %}
        case
            when {{ highwater._is_file_in(with_point) }} and {{ tests.first }}
                then regexp_replace({{ signed }}, '[,''\pZ]', '', 'g')
            when {{ highwater._is_file_in(with_comma) }} and {{ tests.second }}
                then replace(regexp_replace({{ signed }}, '[.''\pZ]', '', 'g'), ',', '.')
            -- A point that is no decimal mark here must not pass for one.
            when {{ highwater._is_file_in(with_comma) }} and contains({{ value }}, '.')
                then {{ value }} || ' (with a decimal comma)'
            else {{ value }}
        end
    {% endset %}
    {% if field.kind == "integer" %} regexp_replace({{ number }}, '(\d)\.0+$', '\1')
    {% else %} {{ number }}
    {% endif %}
{% endmacro %}


{# 1.200 has a decimal point, unless the file or the column's type gives cause for doubt. #}
{% macro _decimal_mark(field, fields, file, csv) %}
    {% set has_points, has_commas = file["first_" ~ field.id], file["second_" ~ field.id] %}
    {% set either = file["either_" ~ field.id] %}
    {% if has_commas and not has_points %} {{ return(",") }}
    {% elif not has_commas and (has_points or not either) %} {{ return(".") }}
    {% endif %}

    {% set others = namespace(have_points=false, have_commas=false) %}
    {% for other in fields if other.is_number %}
        {% if file["first_" ~ other.id] %} {% set others.have_points = true %} {% endif %}
        {% if file["second_" ~ other.id] %} {% set others.have_commas = true %} {% endif %}
    {% endfor %}
    {# Three digits after a point are unlikely decimals in a column that keeps fewer. #}
    {% set has_room = field.kind != "decimal"
        or highwater._digits(field.declared_type).places > 2 %}
    {% set points_are_usual = not others.have_commas
        and (others.have_points or (has_room and csv.separator != ";")) %}
    {% if points_are_usual and field.kind != "integer" and "," not in either %}
        {{ return(".") }}
    {% endif %}

    {% call highwater._refuse(values=either) %}
        {{ file.path }}: the column {{ field.name }}
        {% if has_commas %} has both decimal points and decimal commas. Write it with one.
        {% else %}
            holds "{{ either }}", which may have decimals or thousands.
            Give changed_files the decimal mark: decimal='.' or decimal=','.
        {% endif %}
    {% endcall %}
{% endmacro %}
