{% macro _read_parquet(files, types, declared, folders) %}
    {% set paths = highwater._path_list(files | map(attribute='path')) %}
    {% set relation = 'read_parquet(' ~ paths ~ ", union_by_name = true, hive_partitioning = false, filename = '_file')" %}
    {% set found = highwater._engine('describe', 'select * exclude (_file) from ' ~ relation) %}
    {% if files | length > 1 %}
        {% do highwater._check_parquet_types(paths, found, types if declared else none) %}
    {% endif %}

    {% set types, values = dict(types), {} %}
    {% for column in found %}
        {% set name, quoted = highwater._spelling(column.name, types), adapter.quote(column.name) %}
        {% if not declared and column.type != '"NULL"' %}
            {% set known = types.get(name, '"NULL"') %}
            {% set type = column.type if known == '"NULL"' else highwater._wider(known, column.type) %}
            {% if not type %}
                {% do highwater._refuse_file_types(name, known ~ ' in earlier files', column.type ~ ' in ' ~ files[0].path ~ (' or after' if files[1:] else '')) %}
            {% endif %}
            {% do types.update({name: type}) %}
        {% elif not declared %}
            {% do types.setdefault(name, column.type) %}
        {% endif %}

        {% if name in types %}
            {% set exact = column.type in ['"NULL"', types[name]] or highwater._wider(types[name], column.type) == types[name] %}
            {% do values.update({name: 'cast(' ~ quoted ~ ' as ' ~ types[name] ~ ')' if exact
                else highwater._strict_cast('cast(' ~ quoted ~ ' as varchar)', name, types[name])}) %}
        {% endif %}
    {% endfor %}
    {{ return({'types': types, 'parts': [{'relation': relation, 'values': values}]}) }}
{% endmacro %}


{# DuckDB gives a column one type across files even if that rounds it, or turns it into text. #}
{% macro _check_parquet_types(paths, found, declared) %}
    {% set query %}
        select name, duckdb_type as type, min(file_name) as path
        from (
            select lower(name) as name, duckdb_type, file_name from parquet_schema({{ paths }})
            qualify count(*) over (partition by file_name, lower(name)) = 1
        )
        where duckdb_type <> '"NULL"'
        group by 1, 2
        qualify count(*) over (partition by name) > 1
    {% endset %}
    {% set leaves = highwater._rows(query) %}
    {% for column in found if declared is none or (column.name | lower in declared | map('lower') and column.type != 'VARCHAR') %}
        {% set kinds = leaves | selectattr('name', '==', column.name | lower) | list %}
        {% for leaf in kinds if highwater._wider(column.type, leaf.type) != column.type and highwater._kind(column.type) != 'nested' %}
            {% set other = kinds | rejectattr('type', '==', leaf.type) | first %}
            {% do highwater._refuse_file_types(column.name, leaf.type ~ ' in ' ~ leaf.path, other.type ~ ' in ' ~ other.path) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _refuse_file_types(name, one, other) %}
    {% do highwater._refuse(
        "the column " ~ name ~ " is " ~ one ~ " but " ~ other ~ ", and they cannot be read as one type exactly. "
        ~ "Write the file again with the other type, or declare the type in `columns`."
    ) %}
{% endmacro %}
