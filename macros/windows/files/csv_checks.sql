{# Holds DuckDB's reading of a CSV file to the declared columns, and to the file's own lines. #}
{# The records above the header are dropped as a title, so none may look like a row or a header. #}
{% macro _check_title(path, title, header, declared) %}
    {% for record in title %}
        {% set values = record.fields | map("trim") | select | list %}
        {% set is_header = record.score > 1 or (values and record.score == values | length) %}
        {% if is_header or highwater._may_be_a_row(record.fields, header.fields, declared) %}
            {% call highwater._refuse() %}
                line {{ loop.index }} of {{ path }} is above the header, but
                {% if is_header %} is a header too.
                {% else %} fills most of its columns, as a row does.
                {% endif %}
                Only a title may come first: move the header up, or split the file.
            {% endcall %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# A title leaves most columns empty, or has words where a number or date belongs. #}
{% macro _may_be_a_row(cells, headings, declared) %}
    {% set values = cells | map("trim") | select | list %}
    {% if cells | length != headings | length or values | length * 2 <= cells | length %}
        {{ return(false) }}
    {% endif %}

    {% for cell, name in zip(cells, highwater._match_names(headings)) if cell | trim %}
        {% set kind = highwater._kind(declared.get(name, "varchar")) %}
        {% set needs_digits = kind in ["integer", "decimal", "date", "timestamp", "timestamptz"] %}
        {% if needs_digits and not modules.re.search("[0-9]", cell) %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(values | length > 1 or values[0].isdigit()) }}
{% endmacro %}


{# Aggregates over one file's records, for _check_records. #}
{% macro _record_measures(csv) %}
    {% set measures %}
        count(*) filter (_is_above) as above,
        coalesce(sum({{ highwater._content_bytes("_text") }}) filter (not _is_above), 0) as bytes,
        bool_or(contains(_text, chr(10)) or contains(_text, chr(13))) as has_line_breaks,
        first({{ highwater._content("split_part(_text, chr(10), 1)") }}) filter (
            _is_row and (field_{{ csv.width - 1 }} is null or field_{{ csv.width }} is not null)
        ) as ragged
    {% endset %}
    {{ return(measures) }}
{% endmacro %}


{% macro _check_records(csv, measured) %}
    {% set by_path = dict(zip(measured | map(attribute="path"), measured)) %}
    {% for path, file in csv.files.items() %}
        {% set found = by_path.get(path, {"bytes": -1}) %}
        {% if found.has_line_breaks and file.quotes is odd %}
            {% do highwater._refuse_quotes(path) %}
        {% elif found.get("above", 0) > file.above %}
            {% do highwater._refuse(path ~ " repeats its header or title. Remove the repeats.") %}
        {% elif found.ragged is string %} {% do highwater._refuse_ragged(csv, path, found.ragged) %}
        {% elif found.bytes != file.bytes %} {% do highwater._refuse_quotes(path) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _refuse_quotes(path) %}
    {% call highwater._refuse() %}
        {{ path }} has a quote that is never closed, or text straight after a closing quote, so some
        of it would be lost. Inside a quoted field, a quote must be written twice.
    {% endcall %}
{% endmacro %}


{% macro _refuse_ragged(csv, path, content) %}
    {% set query %}
        select min(ordinality) as line
        from {{ highwater._csv_lines([path], csv.encoding) }}
        where starts_with({{ highwater._content("line") }}, {{ highwater._literal(content) }})
            and ({{ highwater._content("line") }} = {{ highwater._literal(content) }}
                or len(split(line, '{{ csv.separator }}')) > {{ csv.width }})
    {% endset %}
    {% call highwater._refuse() %}
        line {{ highwater._query(query)[0].line or "?" }} of {{ path }} does not have the header's
        {{ highwater._plural(csv.width - 1, "field") }}. If it is a footer or a note, remove it.
        If a value holds the separator, put that value in double quotes.
    {% endcall %}
{% endmacro %}
