{# Texts as a DuckDB list. They are escaped as one text, because there may be thousands. #}
{% macro _text_list(texts) %}
    {% if not texts %} {{ return("[]") }} {% endif %}
    {{ return("['" ~ texts | join("\x00") | replace("'", "''") | replace("\x00", "', '") ~ "']") }}
{% endmacro %}


{# The files as a list for DuckDB's readers, which would take * ? and [ in a name for a pattern. #}
{% macro _path_list(paths) %}
    {% set text = paths | join("\x00") %}
    {% set escaped = text | replace("[", "[[]") | replace("*", "[*]") | replace("?", "[?]") %}
    {{ return(highwater._text_list(escaped.split("\x00"))) }}
{% endmacro %}


{% macro _is_file_in(paths) %}
    {% if not paths %} {{ return("false") }} {% endif %}
    {{ return("_file in " ~ highwater._text_list(paths)) }}
{% endmacro %}


{# SQL for a path with Windows' separators as slashes. #}
{% macro _with_slashes(path) -%} replace({{ path }}, chr(92), '/') {%- endmacro %}
