{# Nothing is left to DuckDB's sniffer, which may skip rows that do not fit its guess. Files with
   the same header are read together, as text, and each value is then checked against its type. #}
{% macro _read_csv(files, types, declared, folders) %}
    {% set names = {} %}
    {% for name in types %}
        {% do names.update({modules.re.sub('[\\s_-]+', '_', name | trim | lower): name}) %}
    {% endfor %}

    {% set parts = [] %}
    {% for layout in highwater._csv_layouts(files, names) %}
        {% do highwater._check_header(layout, names, folders) %}
        {% set fields, values = [], {} %}
        {% for heading in layout.headings %}
            {% do fields.append('field_' ~ loop.index) %}
            {% if heading in names %}
                {% do values.update({names[heading]: highwater._strict_cast(fields[-1], names[heading], types[names[heading]], layout.separator)}) %}
            {% endif %}
        {% endfor %}

        {% set relation -%}
        read_csv(
            {{ highwater._path_list(layout.paths) }},
            columns = {'{{ fields | join("': 'varchar', '") }}': 'varchar'},
            delim = '{{ layout.separator }}', skip = {{ layout.line }}, header = false, quote = '"', escape = '"',
            auto_detect = false, strict_mode = true, hive_partitioning = false, filename = '_file'
        )
        where trim(concat({{ fields | join(', ') }})) <> ''
        {%- endset %}
        {% do parts.append({'relation': relation, 'values': values}) %}
    {% endfor %}
    {{ return({'types': types, 'parts': parts}) }}
{% endmacro %}


{# The header is the line, of the first 20, in which some separator gives the most declared names. #}
{% macro _csv_layouts(files, names) %}
    {% set query %}
        with heads as (
            select filename as path, string_split_regex(ltrim(left(content, 200000), chr(65279)), '\r\n|\n|\r')[:20] as lines
            from read_text({{ highwater._path_list(files | map(attribute='path')) }})
        ),
        candidates as (
            select path, line, separator, list_transform(
                regexp_extract_all(lines[line] || separator, '( *"(?:[^"]|"")*" *|[^' || separator || ']*)[' || separator || ']', 1),
                lambda heading: regexp_replace(lower(trim(heading, '" ')), '[\s_-]+', '_', 'g')
            ) as headings
            from heads, range(1, 21) as lines (line), unnest([',', ';', chr(9), '|']) as separators (separator)
            where trim(lines[line]) <> ''
        ),
        best as (
            select * from candidates
            qualify row_number() over (
                partition by path
                order by len(list_intersect(headings, [{% for name in names %}{{ highwater._literal(name) }}, {% endfor %}])) desc, line, len(headings) desc, separator <> ','
            ) = 1
        )
        select line, separator, headings, list(path order by path) as paths from best group by all order by paths
    {% endset %}
    {{ return(highwater._rows(query)) }}
{% endmacro %}


{# A file may lack declared columns, or have others. With both at once, one may be the other misspelled. #}
{% macro _check_header(layout, names, folders) %}
    {% set headings = layout.headings | select | list %}
    {% set lacking = names | reject('in', headings) | reject('in', folders | map('lower') | list) | list %}
    {% set unknown = headings | reject('in', names) | list %}
    {% set file = layout.paths[0] ~ (' (and ' ~ (layout.paths | length - 1) ~ ' more)' if layout.paths[1:] else '') %}

    {% if unknown == headings %}
        {% do highwater._refuse(file ~ " has no header with the declared columns (" ~ names | join(', ') ~ ") in its first 20 lines. Add one, or correct `columns`.") %}
    {% elif lacking and unknown %}
        {% do highwater._refuse(
            file ~ " lacks " ~ lacking | join(', ') ~ " but has " ~ unknown | join(', ') ~ ", which `columns` does not declare. "
            ~ "Correct the header or, if they really are other columns, declare them too."
        ) %}
    {% endif %}
    {% for name in names if headings.count(name) > 1 %}
        {% do highwater._refuse(file ~ " has the column " ~ name ~ " twice. Remove or rename one.") %}
    {% endfor %}
{% endmacro %}
