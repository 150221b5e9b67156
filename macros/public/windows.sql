{# A window macro checks its arguments and leaves a mark (text/marks.sql). The load fills it in. #}
{% macro since_watermark(column, lookback=none, timezone="UTC", selected_as=none) %}
    {% do highwater._require_writer("since_watermark") %}
    {% if column is not string or not column | trim %}
        {% set message %}
            since_watermark needs a column's name or an expression,
            such as since_watermark('updated_at').
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endif %}

    {% set call = {"window": "watermark", "column": column | trim, "selected_as": selected_as} %}
    {{ return(highwater._mark(dict(call, **highwater._lookback(lookback, timezone)))) }}
{% endmacro %}


{% macro changed_files(glob, columns=none, overlap_days=0) %}
    {% do highwater._require_writer("changed_files") %}
    {% set formats = {
        "parquet": "parquet",
        "csv": "csv", "tsv": "csv", "txt": "csv",
        "jsonl": "json", "ndjson": "json", "json": "json",
    } %}
    {% set format = formats.get((glob | string).split(".")[-1] | lower, none) %}
    {% set types = columns.values() | list if columns is mapping else [] %}
    {% set has_types = types and types | select("string") | list == types %}

    {% set problems %}
        {% if not format %}
            changed_files cannot tell the format of {{ glob }}.
            End the pattern in .{{ formats | list | join(", .") }}.
        {% endif %}
        {% if columns is none and format == "csv" %}
            CSV files need their types declared,
            such as columns={'id': 'bigint', 'amount': 'decimal(9,2)'}.
        {% elif columns is not none and not has_types %}
            `columns` is {{ highwater._given(columns) }}.
            Give a mapping of names to SQL types, such as {'id': 'bigint'}.
        {% endif %}
        {% if not highwater._fits("\\d+", overlap_days) %}
            `overlap_days` is {{ highwater._given(overlap_days) }}.
            Give a whole number of days, such as 3.
        {% endif %}
    {% endset %}
    {% do highwater._refuse_any([problems]) %}

    {# As pairs, because a mapping may lose its order on the way. #}
    {% set pairs = [] %}
    {% for name, type in (columns or {}).items() %} {% do pairs.append([name, type]) %} {% endfor %}
    {{ return(highwater._mark({
        "window": "files",
        "glob": glob | string,
        "format": format,
        "columns": pairs,
        "overlap_days": overlap_days | int,
    })) }}
{% endmacro %}


{% macro _require_writer(window) %}
    {% if not highwater._is_inside_writer() %}
        {% set message %}
            {{ window }} works only inside a writer. Put it, with the whole SELECT, between
            `call highwater.upsert(...)` and `endcall`.
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endif %}
{% endmacro %}
