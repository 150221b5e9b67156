{# Files are read together only if their schemas agree. DuckDB would find a common type even if it rounds. #}
{% macro _parquet_layouts(paths, declared) %}
    {% set query %}
        select list(file_name order by file_name) as paths
        from (
            select file_name, list((name, duckdb_type, num_children) order by column_id) as shape
            from parquet_schema({{ highwater._path_list(paths) }})
            group by file_name
        )
        group by shape
        order by paths
    {% endset %}

    {% set layouts = [] %}
    {% for group in (highwater._query(query) if paths[1:] else [{'paths': paths}]) %}
        {% set reader = "read_parquet({}, hive_partitioning = false{})" %}
        {% set fields = [] %}
        {% for column in highwater._engine('describe', 'select * from ' ~ reader.format(highwater._path_list(group.paths[:1]), '')) %}
            {% do fields.append(dict(column, sql='file.' ~ adapter.quote(column.name))) %}
        {% endfor %}
        {% do layouts.append(dict(group, fields=fields, relation=reader.format(highwater._path_list(group.paths), ", filename = '_file'") ~ ' as file')) %}
    {% endfor %}
    {{ return(layouts) }}
{% endmacro %}
