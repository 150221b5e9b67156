{# Marks the new and changed files as loaded, as they were when listed. It commits with their rows. #}
{% macro _log_files(load) %}
    {% for landing in load.files %}
        {% set rows = [] %}
        {% for file in landing.files if file.changed %}
            {% do rows.append("('" ~ file.path | replace("'", "''") ~ "', '" ~ (file.day or '') ~ "', " ~ file.size_bytes ~ ", '" ~ file.modified_at ~ "')") %}
        {% endfor %}

        {% if rows %}
            {% set insert %}
                insert into {{ highwater._log_table('file') }} by name
                select
                    {{ highwater._literal(load.model) }} as model,
                    {{ highwater._literal(load.relation) }} as relation,
                    {{ highwater._load_number(load) }} as load_number,
                    '{{ invocation_id }}' as invocation_id,
                    {{ highwater._time_literal(highwater._now()) }} as loaded_at,
                    {{ highwater._literal(landing.pattern) }} as pattern,
                    path,
                    coalesce(nullif(day, ''), nullif(array_to_string(regexp_extract_all(path, '(\w+=[^/]*)/', 1), '/'), '')) as partition,
                    size_bytes,
                    modified_at,
                    coalesce(counted.row_count, 0) as row_count,
                    {{ highwater._literal(tojson(landing.known)) }} as file_columns
                from (values {{ rows | join(', ') }}) as files (path, day, size_bytes, modified_at)
                left join (select _file, count(*) as row_count from {{ landing.rows }} group by 1) as counted on counted._file = files.path
            {% endset %}
            {% do highwater._run(insert) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
