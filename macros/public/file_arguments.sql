{# The arguments of changed_files. See arguments.sql for the macros that end in `_problem`. #}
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
        {% set message %}
            changed_files cannot tell the format of {{ glob }}.
            End the pattern in .{{ formats | list | join(", .") }}.
            Add .gz for gzipped text.
        {% endset %}
        {% do highwater._refuse(message) %}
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
        {% set message %}
            `encoding` is {{ highwater._given(name) }}. Give 'utf-8', 'utf-16' or 'latin-1',
            which are those that DuckDB reads. Convert a file in any other to UTF-8.
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endif %}
    {{ return(encoding) }}
{% endmacro %}


{% macro _file_columns_problem(columns, format) %}
    {% set types = columns.values() | list if columns is mapping else [] %}
    {% set problem %}
        {% if columns is none and format == "csv" %}
            CSV files need their types declared,
            such as columns={'id': 'bigint', 'amount': 'decimal(9,2)'}.
        {% elif columns is not none and not (types and types | select("string") | list == types) %}
            `columns` is {{ highwater._given(columns) }}.
            Give a mapping of names to SQL types, such as {'id': 'bigint'}.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _overlap_problem(overlap_days) %}
    {% set problem %}
        {% if not highwater._fits("\\d+", overlap_days) %}
            `overlap_days` is {{ highwater._given(overlap_days) }}.
            Give a whole number of days, such as 3.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _spelling_problem(format, columns, encoding, decimal, date_format) %}
    {% set problem %}
        {% if decimal not in [none, ".", ","] %}
            `decimal` is {{ highwater._given(decimal) }}. Give '.' or ','.
        {% elif format != "csv" and (decimal or encoding != "utf-8") %}
            `decimal` and `encoding` are only for CSV files.
        {% elif date_format and not columns %}
            `date_format` needs `columns`, to tell which columns hold dates.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _texts_problem(argument, value, example) %}
    {% set texts = highwater._as_list(value) %}
    {% set problem %}
        {% if texts is not iterable or texts is mapping or texts | reject("string") | list %}
            `{{ argument }}` is {{ highwater._given(value) }}.
            Give a text or a list of texts, such as {{ example }}.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}
