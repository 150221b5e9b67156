{# Files are read together only if their schemas agree. DuckDB would find a common type even if it
   rounds. #}
{% macro _parquet_layouts(paths) %}
    {% set query %}
        with files as (
            select file_name, list((name, duckdb_type, num_children) order by column_id) as shape
            from parquet_schema({{ highwater._path_list(paths) }})
            group by file_name
        )

        select to_json(list(file_name order by file_name))::varchar as paths
        from files
        group by shape
        order by min(file_name)
    {% endset %}

    {% set layouts = [] %}
    {% for row in highwater._query(query) %}
        {% set group = fromjson(row.paths) %}
        {% set first_file %}
            select *
            from read_parquet({{ highwater._path_list(group[:1]) }}, hive_partitioning = false)
        {% endset %}
        {% set fields = [] %}
        {% for column in highwater._engine("describe", first_file) %}
            {% do fields.append(dict(column, sql="file." ~ highwater._quote(column.name))) %}
        {% endfor %}

        {% set relation %}
            read_parquet(
                {{ highwater._path_list(group) }}, hive_partitioning = false, filename = '_file'
            ) as file
        {% endset %}
        {% do layouts.append({"paths": group, "fields": fields, "relation": relation}) %}
    {% endfor %}
    {{ return(layouts) }}
{% endmacro %}
