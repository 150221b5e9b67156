{# Before version 2, DuckDB reads a gzip file that was cut short as if it ended there. A whole one
   ends with the size of its text, modulo 2^32, which is compared with the lines read. #}
{% macro _check_gzip_ends(paths, encoding) %}
    {% if not highwater._engine("version_problem", "gzip") | trim %} {{ return(none) }} {% endif %}

    {% set line_bytes = "strlen(line)" if encoding == "utf-8" else "length(line)" %}
    {% set unit = 2 if encoding == "utf-16" else 1 %}
    {% set query %}
        with ends as (
            select filename as path, hex(content[-4:]) as trailer
            from read_blob({{ highwater._path_list(paths) }})
        ),

        texts as (
            select
                _file as path,
                {{ unit }} * coalesce(sum({{ line_bytes }}), 0) as bytes,
                count(*) as line_count
            from {{ highwater._csv_lines(paths, encoding, "buffer_size = 32000000,") }}
            group by _file
        ),

        compared as (
            select
                path,
                try_cast(
                    '0x' || regexp_replace(trailer, '(..)(..)(..)(..)', '\4\3\2\1') as bigint
                ) as size,
                (size - coalesce(bytes, 0)) & 4294967295 as unread,
                -- Line ends, and a byte-order mark.
                {{ unit }} * 2 * coalesce(line_count, 0) + 8 as allowed
            from ends
            left join texts using (path)
        )

        select path from compared where unread > allowed order by path limit 1
    {% endset %}
    {% for file in highwater._query(query) %}
        {% call highwater._refuse() %}
            {{ file.path }} is cut short, or is several gzip files joined together, which this
            version of DuckDB cannot tell apart. Send it again whole, or unzip it.
        {% endcall %}
    {% endfor %}
{% endmacro %}
