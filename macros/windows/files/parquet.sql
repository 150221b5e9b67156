{# Files are read together only if their schemas agree. DuckDB would find a common type even if it
   rounds. #}
{% macro _parquet_layouts(paths) %}
    {% set layouts = [] %}
    {% for group in highwater._group_by_parquet_schema(paths) %}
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


{% macro _group_by_parquet_schema(paths) %}
    {% if paths | length == 1 %} {{ return([paths]) }} {% endif %}
    {% set query %}
        with files as (
            select file_name, list((name, duckdb_type, num_children) order by column_id) as shape
            from parquet_schema({{ highwater._path_list(paths) }})
            group by file_name
        ),

        groups as (select list(file_name order by file_name) as paths from files group by shape)

        select to_json(list(paths order by paths))::varchar as groups from groups
    {% endset %}
    {{ return(fromjson(highwater._query(query)[0]["groups"])) }}
{% endmacro %}
