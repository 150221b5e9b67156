{# CSV files as plain lines, which no dialect can lose any of. #}
{# Groups the files that are not empty by their `text` up to the header: the line, of the first 20,
   in which a `separator` gives the most declared names. That is its `score`. DuckDB's sniffer is
   not asked, as it takes the wrong separator for many short files with line breaks in quotes.
   A group also has that `line_count`, and its `files`, each with `path`, `bytes` and `quotes`. #}
{% macro _csv_starts(paths, declared, encoding) %}
    {% set names = highwater._text_list(declared | map("replace", "_", "") | list) %}
    {% set best_first %}
        row_number() over (
            partition by path order by score desc nulls last, place, len(cells) desc, rank
        )
    {% endset %}
    {% set keep_rejects %}
        store_rejects = true, rejects_limit = 1,
        rejects_table = 'highwater_rejects', rejects_scan = 'highwater_scans',
    {% endset %}
    {% set query %}
        drop table if exists highwater_rejects;
        drop table if exists highwater_scans;
        create or replace temporary table highwater_lines as
        select
            _file as path,
            sum({{ highwater._content_bytes("line") }}) as bytes,
            sum(strlen(line) - strlen(replace(line, '"', ''))) as quotes,
            min_by(coalesce(line, ''), ordinality, 20) as head
        from {{ highwater._csv_lines(paths, encoding, keep_rejects) }}
        group by _file;

        with readings as (
            select
                *,
                [
                    regexp_replace(cell, '"|{{ highwater._word_break() }}', '', 'g')
                    for cell in split(lower(head[place]), separator)
                ] as cells,
                len(list_intersect(cells, {{ names }})) as score,
                array_to_string(head[:place], chr(10)) as through_header
            from
                highwater_lines,
                range(1, 21) as places (place),
                unnest([',', ';', chr(9), '|']) with ordinality as separators (separator, rank)
            -- A file with no text in its first lines is kept, to be refused.
            where bytes > 0 and ({{ highwater._content("head[place]") }} <> '' or place = 20)
            qualify {{ highwater._is_first(best_first) }}
        ),

        starts as (
            select
                -- A header with an open quote goes on in the next lines.
                if(
                    len(split(through_header, '"')) % 2 = 0,
                    array_to_string(head, chr(10)),
                    through_header
                ) as text,
                separator,
                score,
                place as line_count,
                list(struct_pack(path, bytes, quotes) order by path) as files
            from readings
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
    {% set reject = fromjson(found.reject or "null") %}
    {% call highwater._refuse_any() %}
        {% if reject and "SIZE" in reject.error_type %}
            line {{ reject.line }} of {{ reject.file_path }} is over 2 MB, which is the most that a
            line may be. Shorten it, or send the file as Parquet.
        {% elif reject %}
            line {{ reject.line }} of {{ reject.file_path }} is not {{ encoding | upper }} text.
            Give changed_files its encoding: encoding='utf-8', 'latin-1' or 'utf-16'.
        {% endif %}
    {% endcall %}
    {{ return(fromjson(found.starts or "[]")) }}
{% endmacro %}


{# No text holds the character 65535, so each line is one field. #}
{% macro _csv_lines(paths, encoding, options="") %}
    {% set lines %}
        read_csv(
            {{ highwater._path_list(paths) }},
            columns = {line: 'varchar'}, encoding = '{{ encoding }}', delim = chr(65535),
            quote = '', escape = '', header = false, auto_detect = false, strict_mode = false,
            {{ options }}
            hive_partitioning = false, filename = '_file'
        ) with ordinality
    {% endset %}
    {{ return(lines) }}
{% endmacro %}


{# A text without what a CSV reader may rightly drop: quotes, separators, spaces and line ends. #}
{% macro _content(text) %}
    {% set content = namespace(sql=text) %}
    {% for dropped in ["'\"'", "','", "';'", "'|'", "' '", "chr(9)", "chr(10)", "chr(13)"] %}
        {% set content.sql = "replace(" ~ content.sql ~ ", " ~ dropped ~ ", '')" %}
    {% endfor %}
    {{ return(content.sql) }}
{% endmacro %}


{% macro _content_bytes(text) -%} strlen({{ highwater._content(text) }}) {%- endmacro %}
