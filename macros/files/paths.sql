{% macro _require_files(feature, instead) %}
    {% if not highwater._engine_has('files') %}
        {% do highwater._refuse(feature ~ " needs DuckDB, because " ~ target.type ~ " cannot read or write files. " ~ instead) %}
    {% endif %}
{% endmacro %}


{# The files as a list for DuckDB's readers, which would take * ? and [ in a name for a pattern. #}
{% macro _path_list(paths) %}
    {% set text = paths | join('\x00') | replace("'", "''") %}
    {{ return("['" ~ modules.re.sub('([*?\\[])', '[\\1]', text) | replace('\x00', "', '") ~ "']") }}
{% endmacro %}


{% macro _matching_files(path, literal) %}
    {% set pattern = highwater._path_list([path]) if literal else highwater._literal(path) %}
    {{ return(highwater._query('select file from glob(' ~ pattern ~ ') order by file') | map(attribute='file') | list) }}
{% endmacro %}
