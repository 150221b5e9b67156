{# SQL for a list of the JSON at `paths`, which is SQL for several pointers or one wildcard.
   DuckDB's parser would round a long number, and respell 1.10. So numbers pass through it as
   strings, marked with the character 65535, which no text holds. #}
{% macro _json_parts(json, paths) %}
    {% set string = '"(?:[^"\\\\]|\\\\.)*"' %}
    {% set short_exponent = "-?[\\d.]{1,15}[eE][+-]?\\d+" %}
    {% set kept_or_marked = "(" ~ string ~ "|" ~ short_exponent ~ ")|(-?\\d+[.eE][\\deE+-]+)" %}
    {% set marked -%}
        replace(
            regexp_replace({{ json }}, '{{ kept_or_marked }}', '\1"' || chr(65535) || '\2"', 'g'),
            '"' || chr(65535) || '"',
            ''
        )
    {%- endset %}
    if(
        regexp_matches({{ json }}, '[\d.]{16}|\.\d*0\b|\.0000'),
        [
            regexp_replace(_marked, '"\x{FFFF}([\d.eE+-]+)"', '\1', 'g')
            for _marked in json_extract({{ marked }}, {{ paths }})
        ],
        cast(json_extract({{ json }}, {{ paths }}) as varchar[])
    )
{% endmacro %}


{# One of those parts as text. A list or object with no long number has the parser's spelling. #}
{% macro _json_text(part) -%}
    case
        when starts_with({{ part }}, '"')
        then ({{ part }} ->> '$')
        when {{ part }} [1] in ('[', '{') and not regexp_matches({{ part }}, '[\d.]{16}')
        then ({{ part }} ->> '$')
        else nullif({{ part }}, 'null')
    end
{%- endmacro %}


{% macro _json_pointer(key) %}
    {{ return("/" ~ key | replace("~", "~0") | replace("/", "~1")) }}
{% endmacro %}
