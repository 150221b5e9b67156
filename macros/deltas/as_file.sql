{# A delta as a Parquet file, with the manifest in its metadata. #}
{% macro _write_delta_file(path, rows, columns, manifest) %}
    {% do highwater._require_files("`path`", "Pass `relation`, to export into a table.") %}
    {% set exists = highwater._matching_files(highwater._path_list([path])) %}
    {% if exists and not highwater._open_delta_file(path).manifest %}
        {% call highwater._refuse() %}
            {{ path }} exists and is not a delta, so it is not replaced. Give `path` another name.
        {% endcall %}
    {% endif %}

    {# Types that Parquet would round are written as text, and named in the metadata. #}
    {% set text_types = {} %}
    {% for column in columns %}
        {% if highwater._is_written_as_text(column.type) %}
            {% do text_types.update({column.name: column.type}) %}
        {% elif modules.re.search("\\b(U?HUGEINT|INTERVAL)\\b", column.type) %}
            {% call highwater._refuse() %}
                Parquet would round the column {{ column.name }}, a {{ column.type }}.
                Export to a `relation`, or store it as JSON.
            {% endcall %}
        {% endif %}
    {% endfor %}

    {% set copy %}
        copy (
            select
                {%- for column in columns %}
                    {%- if column.name in text_types %}
                        cast({{ column.quoted }} as varchar) as {{ column.quoted }},
                    {%- else %}
                        {{ column.quoted }},
                    {%- endif %}
                {%- endfor %}
            from ({{ rows }})
            order by from_ts, checksum
        ) to {{ highwater._literal(path) }} (
            format parquet,
            compression zstd,
            kv_metadata {
                highwater_delta: {{ highwater._literal(highwater._json_object(manifest)) }},
                highwater_types: {{ highwater._literal(highwater._json_object(text_types)) }}
            }
        )
    {% endset %}
    {% do highwater._run(copy) %}
    {{ return(highwater._open_delta_file(path)) }}
{% endmacro %}


{% macro _is_written_as_text(type) %}
    {% set rounded = "U?HUGEINT|INTERVAL|BIT|BIGNUM|TIME WITH TIME ZONE" %}
    {{ return(highwater._fits("(?:" ~ rounded ~ ")(?:\\[\\d*\\])*", type)) }}
{% endmacro %}


{% macro _open_delta_file(path) %}
    {% set file = highwater._path_list([path]) %}
    {% set query %}
        select decode(key) as name, try(decode(value)) as json
        from parquet_kv_metadata({{ file }})
        where key in ('highwater_delta', 'highwater_types')
    {% endset %}
    {% set metadata = {"highwater_delta": none, "highwater_types": {}} %}
    {% for row in highwater._query(query) if fromjson(row.json or "", none) is mapping %}
        {% do metadata.update({row.name: fromjson(row.json)}) %}
    {% endfor %}

    {% set casts = [] %}
    {% for name, type in metadata.highwater_types.items() if highwater._is_written_as_text(type) %}
        {% set column = highwater._quote(name) %}
        {% set cast %}cast({{ column }} as {{ type }}) as {{ column }}{% endset %}
        {% do casts.append(cast) %}
    {% endfor %}
    {% set rows %}
        (
            select * {% if casts %} replace ({{ casts | join(", ") }}) {% endif %}
            from read_parquet({{ file }}, hive_partitioning = false)
        )
    {% endset %}
    {{ return({"name": path, "manifest": metadata.highwater_delta, "rows": rows}) }}
{% endmacro %}


{# The file of that very name or, failing that, those that it matches as a pattern. #}
{% macro _find_delta_files(path) %}
    {% do highwater._require_files("`paths`", "Pass `relations`, to load from tables.") %}
    {% set files = highwater._matching_files(highwater._path_list([path]))
        or highwater._matching_files(highwater._literal(path)) %}
    {% if not files %}
        {% call highwater._refuse() %}
            there is no file {{ path }}. A path is relative to where dbt runs.
        {% endcall %}
    {% endif %}
    {{ return(files) }}
{% endmacro %}


{% macro _matching_files(pattern) %}
    {% set query %}select file from glob({{ pattern }}) order by file{% endset %}
    {{ return(highwater._query(query) | map(attribute="file") | list) }}
{% endmacro %}
