{# All the files are one layout, with a field for every key. Its type is what all its values
   suggest. #}
{% macro _json_layouts(paths, declared, records) %}
    {% set objects = highwater._json_objects(paths, records) %}
    {% set day = "\\d{4}-\\d\\d-\\d\\d" %}
    {% set time = "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?" %}
    {% set query %}
        select
            case when json_type(objects.json) = 'OBJECT' then entry.key end as name,
            min(_file) as path,
            case
                when bool_and(entry.type = 'NULL') then '"NULL"'
                when bool_and(entry.type in ('NULL', 'BOOLEAN')) then 'BOOLEAN'
                when bool_and(entry.type in ('NULL', 'BIGINT', 'UBIGINT')) then 'BIGINT'
                when bool_and(entry.type in ('NULL', 'BIGINT', 'UBIGINT', 'DOUBLE')) then 'DOUBLE'
                when bool_and(entry.type in ('NULL', 'OBJECT', 'ARRAY')) then 'JSON'
                when bool_and(regexp_full_match(entry.value, 'null|"{{ day }}"')) then 'DATE'
                when bool_and(regexp_full_match(entry.value, 'null|"{{ day }}({{ time }})?"'))
                    then 'TIMESTAMP'
                when bool_and(
                    regexp_full_match(entry.value, 'null|"{{ day }}{{ time }}(Z|[+-][\d:]+)"')
                ) then 'TIMESTAMP WITH TIME ZONE'
                else 'VARCHAR'
            end as type
        from {{ objects }} as objects, json_each(objects.json) as entry
        group by 1
        order by min(entry.id), 1
    {% endset %}

    {% set fields, pointers = [], [] %}
    {% for key in highwater._query(query) %}
        {% if key.name is none %}
            {% call highwater._refuse() %}
                {{ key.path }} holds something that is not a JSON object. Give it one object on each
                line, or one array of objects with no byte-order mark.
            {% endcall %}
        {% endif %}
        {% if not declared or highwater._match_name(key.name) in declared %}
            {% do pointers.append(highwater._json_pointer(key.name)) %}
        {% endif %}
        {% set text = highwater._json_text("_parts[" ~ pointers | length ~ "]") %}
        {% do fields.append(dict(key, sql=text, is_text=true)) %}
    {% endfor %}

    {% set parts = highwater._json_parts("json", highwater._text_list(pointers or ["/"])) %}
    {% set relation = "(select _file, json, " ~ parts ~ " as _parts from " ~ objects ~ ")" %}
    {{ return([{"paths": paths, "relation": relation, "fields": fields, "is_sparse": true}]) }}
{% endmacro %}


{# A relation with each row's `json` and `_file`. `records` names the list that holds the rows. #}
{% macro _json_objects(paths, records) %}
    {% set largest = highwater._check_json_ends(paths) %}
    {% set objects %}
        read_json_objects(
            {{ highwater._path_list(paths) }},
            {% if records %} maximum_object_size = {{ largest.bytes + 16777216 }}, {% endif %}
            format = 'auto', hive_partitioning = false, filename = '_file'
        )
    {% endset %}
    {% if not records %} {{ return(objects) }} {% endif %}

    {% if largest.bytes > 128000000 %}
        {% call highwater._refuse() %}
            {{ largest.path }} is over 128 MB, which is the most for a file with `records`.
            Split it, or write one record on each line.
        {% endcall %}
    {% endif %}
    {% set path = highwater._literal('$."' ~ records | replace(".", '"."') ~ '"') %}
    {% set no_list %}
        it has no list at {{ records }}. Correct the file, or `records`, which takes the key of the
        list of records, with dots between nested keys.
    {% endset %}
    {% set rows %}
        -- Beside its wrapper, a list would take quadratic time to unnest.
        select _file, unnest(records) as json
        from (
            select _file, if(
                json_type(json, {{ path }}) = 'ARRAY',
                {{ highwater._json_parts("json", path ~ " || '[*]'") }},
                {{ highwater._file_error(no_list) }}
            ) as records
            from {{ objects }}
        )
    {% endset %}
    {{ return(highwater._subquery(rows)) }}
{% endmacro %}


{# DuckDB takes an array that stops after a comma for a whole one, so the files' last lines are
   looked at. Returns the `path` and `bytes` of the largest text. #}
{% macro _check_json_ends(paths, line_limit=32000000) %}
    {% set options = "ignore_errors = true, buffer_size = " ~ line_limit ~ "," %}
    {% set query %}
        with texts as (
            select
                _file as filename,
                min_by(text[1], ordinality) as opening,
                max_by(text[-1], ordinality) as closing,
                sum(strlen(line) + 1) as bytes
            from (
                select *, nullif(trim(line, ' ' || chr(9)), '') as text
                from {{ highwater._csv_lines(paths, "utf-8", options) }}
            )
            group by _file
        )

        select
            filename as path,
            cast(greatest(size, texts.bytes) as bigint) as bytes,
            -- A line over the limit is left out, and may be all that the file has.
            coalesce(closing, '[') = '[' and size > 10000 as lacks_text,
            lacks_text or closing not in (']', '}') or opening || closing = '[}' as is_cut
        from read_blob({{ highwater._path_list(paths) }})
        left join texts using (filename)
        order by is_cut is true desc, bytes desc
        limit 1
    {% endset %}
    {% set file = highwater._query(query)[0] %}
    {% if file.lacks_text and line_limit < 2000000000 %}
        {{ return(highwater._check_json_ends(paths, line_limit * 8)) }}
    {% elif file.is_cut %}
        {% call highwater._refuse() %}
            {{ file.path }} does not end with its closing bracket, so it is cut short. Send it again
            whole. It must be JSON in UTF-8, with lines of under 2 GB.
        {% endcall %}
    {% endif %}
    {{ return({"path": file.path, "bytes": file.bytes | int}) }}
{% endmacro %}
