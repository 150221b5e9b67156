{# A window macro checks its arguments and leaves a mark (text/marks.sql). The load fills it in. #}
{% macro since_watermark(column, lookback=none, timezone="UTC", selected_as=none) %}
    {% do highwater._require_writer("since_watermark") %}
    {% set counts_ids = highwater._fits("\\d+", lookback) %}
    {% if counts_ids %} {% set amount = lookback | int %}
    {% else %}
        {% set amount = highwater._period_seconds("1 hour" if lookback is none else lookback) %}
    {% endif %}

    {% set problems %}
        {% if column is not string or not column | trim %}
            since_watermark needs a column's name or an expression,
            such as since_watermark('updated_at').
        {% endif %}
        {% if amount is none %}
            `lookback` is {{ highwater._given(lookback) }}. Give seconds, minutes, hours, days or
            weeks, such as '1 hour'; a number of ids, such as 1000; or 0.
        {% endif %}
    {% endset %}
    {% do highwater._refuse_any([problems]) %}
    {% if timezone != "UTC" %} {% do highwater._check_timezone(timezone) %} {% endif %}

    {# A lookback of 0 has no unit, and suits any column. #}
    {% set unit = "ids" if counts_ids else "seconds" %}
    {{ return(highwater._mark({
        "window": "watermark",
        "column": column | trim,
        "lookback": amount,
        "unit": unit if amount else none,
        "timezone": timezone,
        "selected_as": selected_as,
    })) }}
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


{% macro _check_timezone(timezone) %}
    {% set refusal %}
        highwater refused {{ model.name }}: `timezone` is {{ highwater._given(timezone) }}.
        Give an IANA name, such as 'Europe/Paris'.
    {% endset %}
    {% do try_or_compiler_error(highwater._one_line(refusal), modules.pytz.timezone, timezone) %}
{% endmacro %}
