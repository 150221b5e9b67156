{# DuckDB unzips, decodes and parses each file. Left alone, it would also drop the rows that do not
   fit its guess of the dialect. So it is asked for every record as text, and csv_checks.sql holds
   that to the file's lines. Files with the same header are read together. #}
{% macro _csv_layouts(paths, declared, call) %}
    {% set groups = {} %}
    {% for start in highwater._csv_starts(paths, declared, call.encoding) %}
        {% set header = highwater._csv_header(start, declared, call.encoding) %}
        {% set id = header.separator ~ header.headings | join("\x00") %}
        {% set group = groups.get(id, dict(header, files={}, above=[])) %}
        {% do group.above.extend(header.above) %}
        {% for file in start.files %}
            {% set body = {"above": header.above | length, "bytes": file.bytes - header.bytes} %}
            {% do group.files.update({file.path: dict(file, **body)}) %}
        {% endfor %}
        {% do groups.update({id: group}) %}
    {% endfor %}

    {% set layouts = [] %}
    {% for group in groups.values() %}
        {% do layouts.append(highwater._csv_layout(group, call.encoding)) %}
    {% endfor %}
    {{ return(layouts) }}
{% endmacro %}


{# The header of files that `start` alike: the record that has the most declared names. It has its
   `separator` and `headings`, and the records `above` the rows, with their `bytes`. #}
{% macro _csv_header(start, declared, encoding) %}
    {% set path = start.files[0].path %}
    {% set separator = start.separator %}
    {% set width = start.text.count(separator) + 2 %}
    {% set query %}
        select
            to_json([field for field in [{{ highwater._field_list(width) }}] if field is not null])
                ::varchar as fields,
            {{ highwater._content_bytes(highwater._record_text(separator, width)) }} as bytes
        from {{ highwater._csv_records([path], separator, width, encoding) }}
        limit {{ start.line_count }}
    {% endset %}

    {% set records = [] %}
    {% for row in highwater._query(query) %}
        {% set fields = fromjson(row.fields) %}
        {% set score = highwater._match_names(fields) | select("in", declared) | list | length %}
        {% do records.append({"fields": fields, "bytes": row.bytes | int, "score": score}) %}
    {% endfor %}
    {% set scores = records | map(attribute="score") | list %}
    {% if not scores | sum and start.score and '"' in start.text %}
        {% do highwater._refuse_quotes(path) %}
    {% elif not scores | sum %} {% do highwater._refuse_headless(path, declared) %}
    {% endif %}

    {% set through_header = records[:scores.index(scores | max) + 1] %}
    {% do highwater._check_title(path, through_header[:-1], through_header[-1], declared) %}
    {% set above = through_header | selectattr("bytes") | list %}
    {{ return({
        "separator": separator,
        "headings": through_header[-1].fields,
        "above": above | map(attribute="fields") | list,
        "bytes": above | map(attribute="bytes") | sum,
    }) }}
{% endmacro %}


{% macro _csv_layout(group, encoding) %}
    {# One field more than the header has shows a row that is too long. #}
    {% set width = group.headings | length + 1 %}
    {% set text = highwater._record_text(group.separator, width) %}
    {% set above = [] %}
    {% for fields in group.above %}
        {% do above.append(fields[:width] | join(group.separator)) %}
    {% endfor %}
    {% set above = above | unique(case_sensitive=true) | list %}
    {% set records %}
        (
            select
                *,
                {{ text }} as _text,
                _text in {{ highwater._text_list(above) }} as _is_above,
                not _is_above and regexp_matches(_text, '[^\s{{ group.separator }}]') as _is_row
            from {{ highwater._csv_records(group.files | list, group.separator, width, encoding) }}
        )
    {% endset %}

    {# A space after every separator in the header is part of the separator. #}
    {% set is_padded = ("\x00" ~ group.headings[1:] | join("\x00")).count("\x00 ") == width - 2 %}
    {% set fields = [] %}
    {% for heading in group.headings %}
        {% set value = "field_" ~ loop.index %}
        {% if is_padded and not loop.first %}
            {% set value = "regexp_replace(" ~ value ~ ", '^ ', '')" %}
        {% endif %}
        {% set sql = "nullif(" ~ value ~ ", '')" %}
        {% do fields.append({"name": heading | trim, "sql": sql, "is_text": true}) %}
    {% endfor %}
    {{ return({
        "paths": group.files | list | sort,
        "relation": "(select * from " ~ records ~ " where _is_row)",
        "fields": fields,
        "csv": dict(group, records=records, width=width, encoding=encoding),
    }) }}
{% endmacro %}


{# Every record, with NULL only for the fields that it is short of. #}
{% macro _csv_records(paths, separator, width, encoding) %}
    {% set records %}
        read_csv(
            {{ highwater._path_list(paths) }},
            columns = { {{ highwater._field_list(width, ": 'varchar'") }} },
            encoding = '{{ encoding }}', delim = '{{ separator }}', quote = '"', escape = '"',
            header = false, auto_detect = false, strict_mode = false, null_padding = true,
            parallel = false, nullstr = chr(65535), hive_partitioning = false, filename = '_file'
        )
    {% endset %}
    {{ return(records) }}
{% endmacro %}


{% macro _record_text(separator, width) %}
    {{ return("concat_ws('" ~ separator ~ "', " ~ highwater._field_list(width) ~ ")") }}
{% endmacro %}


{% macro _field_list(width, suffix="") %}
    {{ return("field_" ~ range(1, width + 1) | join(suffix ~ ", field_") ~ suffix) }}
{% endmacro %}
