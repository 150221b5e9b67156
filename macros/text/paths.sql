{# The files as a list for DuckDB's readers, which would take * ? and [ in a name for a pattern. #}
{% macro _path_list(paths) %}
    {# They are escaped as one text, because there may be thousands. #}
    {% set text = paths | join("\x00") | replace("'", "''") %}
    {% set escaped = text | replace("[", "[[]") | replace("*", "[*]") | replace("?", "[?]") %}
    {{ return("['" ~ escaped | replace("\x00", "', '") ~ "']") }}
{% endmacro %}


{% macro _is_file_in(paths) %}
    {% if not paths %} {{ return("false") }} {% endif %}
    {% set text = paths | join("\x00") | replace("'", "''") %}
    {{ return("_file in ('" ~ text | replace("\x00", "', '") ~ "')") }}
{% endmacro %}


{# SQL for a path with Windows' separators as slashes. #}
{% macro _with_slashes(path) -%} replace({{ path }}, chr(92), '/') {%- endmacro %}
