{# The files as a list for DuckDB's readers, which would take * ? and [ in a name for a pattern. #}
{% macro _path_list(paths) %}
    {# They are escaped as one text, because there may be thousands. #}
    {% set text = paths | join("\x00") | replace("'", "''") %}
    {% set escaped = text | replace("[", "[[]") | replace("*", "[*]") | replace("?", "[?]") %}
    {{ return("['" ~ escaped | replace("\x00", "', '") ~ "']") }}
{% endmacro %}
