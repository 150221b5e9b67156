{# 31.01.2024, 1/22/2020 or 13 Jan 2020; see spellings.sql. #}
{# The first way has the day first, and the second the month. #}
{% macro _date_tests(value) %}
    {% set any, month, year = "\\d\\d?[./-]", "(0?[1-9]|1[0-2])[./-]", "\\d{4}\\b" %}
    {% set parts = "regexp_split_to_array(" ~ value ~ ", '[./-]')" %}
    {{ return({
        "first": "regexp_matches(" ~ value ~ ", '^" ~ any ~ month ~ year ~ "')",
        "second": "regexp_matches(" ~ value ~ ", '^" ~ month ~ any ~ year ~ "')",
        "matters": "ltrim(" ~ parts ~ "[1], '0') <> ltrim(" ~ parts ~ "[2], '0')",
        "is_plain": "regexp_full_match(" ~ value ~ ", '\\d{4}[-/][^Mm]*')",
    }) }}
{% endmacro %}


{% macro _respelled_date(field, files, call) %}
    {% set value = "trim(" ~ field.sql ~ ")" %}
    {% if call.date_format %}
        {{ return(highwater._parsed_date(value, call.date_format)) }}
    {% endif %}

    {% set spelled = files | selectattr("is_spelled_" ~ field.id) | list %}
    {% if not spelled %} {{ return(field.sql) }} {% endif %}
    {% set day_first = [] %}
    {% for file in spelled %}
        {% set has_day_first = file["first_" ~ field.id] %}
        {% set has_month_first = file["second_" ~ field.id] %}
        {% set either = file["either_" ~ field.id] %}
        {% if has_day_first and has_month_first %}
            {% call highwater._refuse() %}
                {{ file.path }}: the column {{ field.name }} has both day-first and month-first
                dates. Write it with one.
            {% endcall %}
        {% elif has_day_first %} {% do day_first.append(file.path) %}
        {% elif either and not has_month_first %}
            {% call highwater._refuse(values=either) %}
                {{ file.path }}: the column {{ field.name }} holds "{{ either }}", and no date in it
                tells day-first from month-first. Give the format, such as date_format='%d/%m/%Y'.
            {% endcall %}
        {% endif %}
    {% endfor %}

    {% set numeric = "'^(\\d\\d?)[./-](\\d\\d?)[./-](\\d{4})\\b'" %}
    {% set year_first %}
        regexp_replace(
            if(
                {{ highwater._is_file_in(day_first) }},
                regexp_replace({{ value }}, {{ numeric }}, '\3-\2-\1'),
                regexp_replace({{ value }}, {{ numeric }}, '\3-\1-\2')
            ),
            '^([12]\d{3})\.?(\d\d)\.?(\d\d)\b',
            '\1-\2-\3'
        )
    {% endset %}
    {% set formats = [] %}
    {% for day in ["%Y-%m-%d", "%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"] %}
        {% for clock in ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"] %}
            {% do formats.append(day ~ clock) %}
        {% endfor %}
    {% endfor %}
    {{ return(highwater._parsed_date(year_first, [formats])) }}
{% endmacro %}


{# The text in ISO form if it has one of the formats, and as it is if not. An entry of `formats` may
   be a list. %Y would take 20 for the year 20, so that is no match. #}
{% macro _parsed_date(text, formats) %}
    coalesce(
        {%- for entry in formats %}
            {%- set listed = highwater._text_list(highwater._as_list(entry)) %}
            nullif(
                regexp_extract(cast(try_strptime({{ text }}, {{ listed }}) as varchar), '^[1-9].*'),
                ''
            ),
        {%- endfor %}
        {{ text }}
    )
{% endmacro %}
