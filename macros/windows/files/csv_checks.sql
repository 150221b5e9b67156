{# Holds DuckDB's reading of a CSV file to the declared columns, and to the file's own lines. #}
{% macro _check_header_found(start, declared, names_in_record) %}
    {% set path = start.files[0].path %}
    {% if not names_in_record and start.score and '"' in start.text %}
        {% do highwater._refuse(highwater._quote_problem(path)) %}
    {% elif not names_in_record %} {% do highwater._refuse_headless(path, declared) %}
    {% endif %}
{% endmacro %}


{# The records above the header are dropped as a title, so none may look like a row or a header. #}
{% macro _check_title(path, title, header) %}
    {% for record in title %}
        {% set values = record.fields | map("trim") | select | list %}
        {% set is_header = record.score > 1 or (values and record.score == values | length) %}
        {% set fills_columns = record.fields | length == header.fields | length
            and values | length * 2 > header.fields | length %}
        {% if is_header or (fills_columns and (values[1:] or values[0].isdigit())) %}
            {% set message %}
                {{ path }} has {{ "another header" if is_header else "what may be a row" }} above
                its header. Only a title may come first: move the header up, or split the file.
            {% endset %}
            {% do highwater._refuse(message) %}
        {% endif %}
    {% endfor %}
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
            {% do highwater._refuse(highwater._quote_problem(path)) %}
        {% elif found.get("above", 0) > file.above %}
            {% do highwater._refuse(path ~ " repeats its header or title. Remove the repeats.") %}
        {% elif found.ragged is string %} {% do highwater._refuse_ragged(csv, path, found.ragged) %}
        {% elif found.bytes != file.bytes %}
            {% do highwater._refuse(highwater._quote_problem(path)) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _quote_problem(path) %}
    {% set problem %}
        {{ path }} has a quote that is never closed, or text straight after a closing quote, so some
        of it would be lost. Inside a quoted field, a quote must be written twice.
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _refuse_ragged(csv, path, content) %}
    {% set query %}
        select min(ordinality) as line
        from {{ highwater._csv_lines([path], csv.encoding) }}
        where starts_with({{ highwater._content("line") }}, {{ highwater._literal(content) }})
            and ({{ highwater._content("line") }} = {{ highwater._literal(content) }}
                or len(split(line, '{{ csv.separator }}')) > {{ csv.width }})
    {% endset %}
    {% set message %}
        line {{ highwater._query(query)[0].line or "?" }} of {{ path }} does not have the header's
        {{ highwater._plural(csv.width - 1, "field") }}. If it is a footer or a note, remove it.
        If a value holds the separator, put that value in double quotes.
    {% endset %}
    {% do highwater._refuse(message) %}
{% endmacro %}
