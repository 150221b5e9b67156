{# Nothing is left to DuckDB's sniffer, which may skip rows that do not fit its guess. Files with
   the same header are read together, as text. #}
{% macro _csv_layouts(paths, declared) %}
    {% set layouts = [] %}
    {% for header in highwater._csv_headers(paths, declared) %}
        {% if header.fault %}
            {% do highwater._refuse(header.paths[0] ~ " " ~ header.fault) %}
        {% endif %}
        {% set fields = highwater._csv_fields(header) %}
        {% set relation = highwater._csv_relation(header, fields) %}
        {% if header.is_odd %} {% do highwater._check_record_counts(header, relation) %} {% endif %}
        {% do layouts.append({"paths": header.paths, "relation": relation, "fields": fields}) %}
    {% endfor %}
    {{ return(layouts) }}
{% endmacro %}


{% macro _csv_fields(header) %}
    {% set fields = [] %}
    {% for heading in header.headings %}
        {% set raw = "field_" ~ loop.index %}
        {# A space after every separator in the header is part of the separator. #}
        {% set unpadded %}nullif(regexp_replace({{ raw }}, '^ ', ''), ''){% endset %}
        {% do fields.append({
            "name": heading,
            "raw": raw,
            "sql": unpadded if header.padded and not loop.first else raw,
            "is_text": true,
            "has_unsure_points": header.has_unsure_points,
        }) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}


{# DuckDB takes the first line break for the file's kind, even in quotes, so an odd file is told
   its kind. Told that and strict_mode = true, which is the default anyway, it reads no rows. #}
{% macro _csv_relation(header, fields) %}
    {% set relation %}
        read_csv(
            {{ highwater._path_list(header.paths) }},
            columns = { {%- for field in fields %}'{{ field.raw }}': 'varchar', {% endfor -%} },
            delim = '{{ header.separator }}', quote = '"', escape = '"',
            {%- if header.is_odd %}
            new_line = '{{ header.line_end }}',
            {%- endif %}
            skip = {{ header.place }}, header = false, auto_detect = false,
            hive_partitioning = false, filename = '_file'
        )
        where regexp_matches(concat({{ fields | map(attribute="raw") | join(", ") }}), '\S')
    {% endset %}
    {{ return(relation) }}
{% endmacro %}


{% macro _check_record_counts(header, relation) %}
    {% set query %}
        select _file as path, count(*) as records from {{ relation }} group by _file
    {% endset %}
    {% set found = {} %}
    {% for row in highwater._query(query) %}
        {% do found.update({row.path: row.records}) %}
    {% endfor %}
    {% for path, records in zip(header.paths, header.records) if found.get(path, 0) != records %}
        {% set message %}
            {{ path }} has a quote that is never closed, or a title that cannot be skipped safely.
            Remove what is above the header, and check the quotes.
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endfor %}
{% endmacro %}


{# Groups the files by header: the record, of the first 20, in which some separator gives the most
   declared names. Where anything is odd about the start of a file, its `records` are counted too,
   to hold DuckDB's reader to. #}
{% macro _csv_headers(paths, declared) %}
    {% set quoted = '"(?:[^"]|"")*"' %}
    {% set field = "(?:" ~ quoted ~ ")?[^,;|\\t\\r\\n]*" %}
    {% set record = "(" ~ field ~ "(?:[,;|\\t]" ~ field ~ ")*)(\\r\\n|\\n|\\r|$)" %}
    {% set surely_decimal = "[+-]?(\\d+\\.(\\d\\d?|\\d{4,})|(0|\\d{4,})\\.\\d+)" %}
    {% set query %}
        with texts as (
            select
                filename as path,
                ltrim(try(decode(content)), chr(65279)) as text,
                left(text, 200000) as head
            from read_blob({{ highwater._path_list(paths) }})
        ),

        guesses as (
            select *, flatten([
                [
                    {
                        'place': place,
                        'separator': separator,
                        'padded': not regexp_matches(record, '[' || separator || '][^ ]'),
                        'headings': [
                            replace(regexp_replace(trim(heading), '(?s)^"(.*)"$', '\1'), '""', '"')
                            for heading in regexp_extract_all(
                                record || separator,
                                '( *{{ quoted }} *|[^' || separator || ']*)[' || separator || ']',
                                1
                            )
                        ]
                    }
                    for separator in [',', ';', chr(9), '|'] if trim(record) <> ''
                ]
                for record, place in regexp_extract_all(head, '{{ record }}', 1)[:20]
            ]) as guesses
            from texts
        ),

        headers as (
            select *, guesses[list_grade_up([
                (
                    -len(list_intersect(
                        [
                            regexp_replace(lower(name), '[\s_-]+', '', 'g')
                            for name in guess.headings
                        ],
                        [
                            {%- for name in highwater._match_names(declared | list) %}
                            {{ highwater._literal(name | replace("_", "")) }},
                            {%- endfor %}
                        ]
                    )),
                    guess.place,
                    -len(guess.headings)
                )
                for guess in guesses
            ])[1]] as header,
            header['place'] > 1
                or regexp_matches(array_to_string(header['headings'], ''), '[\r\n]') as is_odd
            from guesses
        ),

        groups as (
            select
                case
                    when text is null or contains(head, chr(0))
                        then 'is not UTF-8 text. Save it as CSV UTF-8.'
                    when not (contains(text, chr(13)) and regexp_matches(text, '(^|[^\r])\n'))
                        then null
                    when len(list_distinct([
                        ending for ending in regexp_extract_all(text, '{{ record }}', 2)
                        if ending <> ''
                    ])) > 1 then 'mixes Windows and Unix line ends. Save it with one kind.'
                end as fault,
                header.place,
                header.separator,
                header.padded,
                header.headings,
                case regexp_extract(head, '{{ record }}', 2)
                    when chr(13) || chr(10) then '\r\n'
                    when chr(13) then '\r'
                    else '\n'
                end as line_end,
                -- Between semicolons, commas mark decimals unless a number shows otherwise.
                header.separator = ';'
                    and not regexp_matches(head, '(?m)(^|;)"?{{ surely_decimal }}"?(;|\r|$)')
                    as has_unsure_points,
                is_odd,
                list(case when is_odd then len([
                    record
                    for record in regexp_extract_all(text, '{{ record }}', 1)[header.place + 1:]
                    if regexp_matches(record, '[^\s,;|"]')
                ]) end order by path) as records,
                list(path order by path) as paths
            from headers
            where text is null or header is not null
            group by all
        )

        select to_json(list(groups order by paths))::varchar as headers from groups
    {% endset %}
    {{ return(fromjson(highwater._query(query)[0].headers or "[]")) }}
{% endmacro %}
