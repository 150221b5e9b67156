{% macro _literal(value) %}
    {% if value is none %}
        {{ return('null') }}
    {% elif value is number %}
        {{ return(value | string) }}
    {% endif %}
    {{ return("'" ~ value | string | replace("'", "''") ~ "'") }}
{% endmacro %}


{% macro _list(columns, prefix='', suffix='') %}
    {{ return(prefix ~ columns | join(suffix ~ ', ' ~ prefix, attribute='quoted') ~ suffix) }}
{% endmacro %}


{% macro _equal(columns, left, right) -%}
    {% for column in columns -%}
        {{ 'and ' if not loop.first }}{{ left }}.{{ column.quoted }} = {{ right }}.{{ column.quoted }} {% endfor %}
{%- endmacro %}


{% macro _any_null(columns) %}
    {{ return('(' ~ columns | join(' is null or ', attribute='quoted') ~ ' is null)') }}
{% endmacro %}


{% macro _count_if(condition) %}
    {{ return('count(case when ' ~ condition ~ ' then 1 end)') }}
{% endmacro %}


{# One name or several, as a list of bare names. #}
{% macro _names(value) %}
    {% set names = [] %}
    {% for name in ([value] if value is string else value or []) %}
        {% set quoted = modules.re.fullmatch('"(.*)"', name | trim) %}
        {% do names.append(quoted.group(1) | replace('""', '"') if quoted else name | trim) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro _name_pattern() %}
    {{ return('\\w+|"(?:[^"]|"")+"') }}
{% endmacro %}


{% macro _without_comments(sql) %}
    {{ return(modules.re.sub("(?s)('[^']*'|\"[^\"]*\")|--[^\\n]*|/\\*.*?\\*/", '\\1', sql)) }}
{% endmacro %}
