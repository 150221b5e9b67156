{# The arguments of changed_files. #}
{% macro _file_format(glob) %}
    {% set formats = {
        "parquet": "parquet",
        "csv": "csv", "tsv": "csv", "txt": "csv",
        "jsonl": "json", "ndjson": "json", "json": "json",
    } %}
    {% set endings = (glob | string | lower).split(".") %}
    {% set is_zipped = endings[1:] and endings[-1] == "gz" %}
    {% set format = formats.get(endings[-2] if is_zipped else endings[-1], none) %}
    {% if not format or (is_zipped and format == "parquet") %}
        {% call highwater._refuse() %}
            changed_files cannot tell the format of {{ glob }}.
            End the pattern in .{{ formats | list | join(", .") }}.
            Add .gz for gzipped text.
        {% endcall %}
    {% endif %}
    {{ return(format) }}
{% endmacro %}


{# DuckDB's name for an encoding. #}
{% macro _encoding(name) %}
    {% set known = {
        "utf8": "utf-8", "utf16": "utf-16", "latin1": "latin-1", "iso88591": "latin-1"
    } %}
    {% set encoding = known.get(name | string | lower | replace("-", "") | replace("_", "")) %}
    {% if not encoding %}
        {% call highwater._refuse() %}
            `encoding` is {{ highwater._given(name) }}. Give 'utf-8', 'utf-16' or 'latin-1',
            which are those that DuckDB reads. Convert a file in any other to UTF-8.
        {% endcall %}
    {% endif %}
    {{ return(encoding) }}
{% endmacro %}


{% macro _check_file_call(call) %}
    {% set columns = call.columns %}
    {% set types = columns.values() | list if columns is mapping else [] %}
    {% call highwater._refuse_any() %}
        {% if columns is none and call.format == "csv" %}
            CSV files need their types declared,
            such as columns={'id': 'bigint', 'amount': 'decimal(9,2)'}.
        {% elif columns is not none and not (types and types | select("string") | list == types) %}
            `columns` is {{ highwater._given(columns) }}.
            Give a mapping of names to SQL types, such as {'id': 'bigint'}.
        {% endif %}

        {% if not highwater._fits("\\d+", call.overlap_days) %}
            `overlap_days` is {{ highwater._given(call.overlap_days) }}.
            Give a whole number of days, such as 3.
        {% endif %}

        {% if call.decimal not in [none, ".", ","] %}
            `decimal` is {{ highwater._given(call.decimal) }}. Give '.' or ','.
        {% elif call.format != "csv" and (call.decimal or call.encoding != "utf-8") %}
            `decimal` and `encoding` are only for CSV files.
        {% elif call.format != "json" and call.records %} `records` is only for JSON files.
        {% elif call.date_format and not (columns or call.date_column) %}
            `date_format` needs `columns`, to tell which columns hold dates.
        {% endif %}

        {% for argument, example in [("date_format", "'%d/%m/%Y'"), ("null_values", "'NA'")] %}
            {% set texts = call[argument] %}
            {% if texts is not iterable or texts is mapping or texts | reject("string") | list %}
                `{{ argument }}` is {{ highwater._given(texts) }}.
                Give a text or a list of texts, such as {{ example }}.
            {% endif %}
        {% endfor %}

        {% for argument in ["records", "date_column"] %}
            {% set name = call[argument] %}
            {% set is_name = name is string and name not in ["", "_file"] and '"' not in name %}
            {% if name is not none and not is_name %}
                `{{ argument }}` is {{ highwater._given(name) }}. Give a name of your own.
            {% endif %}
        {% endfor %}
    {% endcall %}
{% endmacro %}
