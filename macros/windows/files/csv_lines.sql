{# CSV files as plain lines, which no dialect can lose any of. #}
{# Groups the files that are not empty by their `text` up to the header: the line, of the first 20,
   with the most declared names. That is its `score`. A group also has how many lines to `skip` to
   reach it, their `line_count`, and its `files`, each with its `path`, `bytes` and `quotes`. #}
{% macro _csv_starts(paths, declared, encoding) %}
    {% set names = [] %}
    {% for name in highwater._match_names(declared | list) %}
        {% do names.append(highwater._literal(name | replace("_", ""))) %}
    {% endfor %}
    {% set query %}
        drop table if exists highwater_rejects;
        drop table if exists highwater_scans;
        create or replace temporary table highwater_lines as
        select
            _file as path,
            sum({{ highwater._content_bytes("line") }}) as bytes,
            sum(strlen(line) - strlen(replace(line, '"', ''))) as quotes,
            min_by(coalesce(line, ''), ordinality, 20) as head
        from {{ highwater._csv_lines(paths, encoding, keeps_rejects=true) }}
        group by _file;

        with scored as (
            select
                *,
                [
                    len(list_intersect(
                        regexp_split_to_array(
                            regexp_replace(lower(line), '[ "_/.()-]', '', 'g'), '[,;|\t]'
                        ),
                        [{{ names | join(", ") }}]
                    )) + if(trim(line) = '', -1, 0)
                    for line in head
                ] as scores,
                list_position(scores, list_max(scores)) as place,
                array_to_string(head[:place], chr(10)) as through_header
            from highwater_lines
            where bytes > 0
        ),

        starts as (
            select
                -- A header with an open quote goes on in the next lines.
                if(
                    len(split(through_header, '"')) % 2 = 0,
                    array_to_string(head, chr(10)),
                    through_header
                ) as text,
                list_max(scores) as score,
                place as line_count,
                -- DuckDB does not count skipped lines with quotes in them reliably.
                if(contains(array_to_string(head[:place - 1], ''), '"'), 0, place - 1) as skip,
                list(struct_pack(path, bytes, quotes) order by path) as files
            from scored
            group by all
        )

        select
            (select to_json(list(starts order by files))::varchar from starts) as starts,
            (
                select to_json(min(struct_pack(file_path, line, error_type := error_type::varchar)))
                from highwater_rejects
                join highwater_scans using (scan_id, file_id)
            )::varchar as reject
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% set starts = fromjson(found.starts or "[]") %}
    {% do highwater._check_lines(fromjson(found.reject or "null"), starts, encoding) %}
    {{ return(starts) }}
{% endmacro %}


{# No text holds the character 65535, so each line is one field. #}
{% macro _csv_lines(paths, encoding, keeps_rejects=false) %}
    {% set lines %}
        read_csv(
            {{ highwater._path_list(paths) }},
            columns = {line: 'varchar'}, encoding = '{{ encoding }}', delim = chr(65535),
            quote = '', escape = '', header = false, auto_detect = false, strict_mode = false,
            {% if keeps_rejects %}
                store_rejects = true, rejects_limit = 1,
                rejects_table = 'highwater_rejects', rejects_scan = 'highwater_scans',
            {% endif %}
            hive_partitioning = false, filename = '_file'
        ) with ordinality
    {% endset %}
    {{ return(lines) }}
{% endmacro %}


{# A text without what a CSV reader may rightly drop: quotes, spaces and line ends. #}
{% macro _content(text) -%}
    replace(replace(replace(replace({{ text }}, '"', ''), ' ', ''), chr(10), ''), chr(13), '')
{%- endmacro %}


{% macro _content_bytes(text) -%} strlen({{ highwater._content(text) }}) {%- endmacro %}


{% macro _check_lines(reject, starts, encoding) %}
    {% set way_out %}
        Give changed_files its encoding: encoding='utf-8', 'latin-1' or 'utf-16'.
    {% endset %}
    {% set problem %}
        {% if reject and "SIZE" in reject.error_type %}
            line {{ reject.line }} of {{ reject.file_path }} is over 2 MB, which is the most that a
            line may be. Shorten it, or send the file as Parquet.
        {% elif reject %}
            line {{ reject.line }} of {{ reject.file_path }} is not {{ encoding | upper }} text.
            {{ way_out }}
        {% else %}
            {% for start in starts if "\x00" in start.text %}
                {{ start.files[0].path }} is not {{ encoding | upper }} text. {{ way_out }}
                {% break %}
            {% endfor %}
        {% endif %}
    {% endset %}
    {% do highwater._refuse_any([problem]) %}
{% endmacro %}
