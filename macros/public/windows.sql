{# A window macro checks its arguments and leaves a mark (text/marks.sql). The load fills it in. #}
{% macro since_watermark(column, lookback=none, timezone="UTC", selected_as=none) %}
    {% do highwater._require_writer("since_watermark") %}
    {% if column is not string or not column | trim %}
        {% call highwater._refuse() %}
            since_watermark needs a column's name or an expression,
            such as since_watermark('updated_at').
        {% endcall %}
    {% endif %}

    {% set call = {"window": "watermark", "column": column | trim, "selected_as": selected_as} %}
    {{ return(highwater._mark(dict(call, **highwater._lookback(lookback, timezone)))) }}
{% endmacro %}


{% macro changed_files(
    glob,
    columns=none,
    overlap_days=0,
    encoding="utf-8",
    decimal=none,
    date_format=none,
    null_values=none,
    records=none,
    date_column=none
) %}
    {% do highwater._require_writer("changed_files") %}
    {% set call = {
        "window": "files",
        "glob": glob | string,
        "format": highwater._file_format(glob),
        "columns": columns,
        "overlap_days": overlap_days,
        "encoding": highwater._encoding(encoding),
        "decimal": decimal,
        "date_format": highwater._as_list(date_format),
        "null_values": highwater._as_list(null_values),
        "records": records,
        "date_column": date_column,
    } %}
    {% do highwater._check_file_call(call) %}

    {# As pairs, because a mapping may lose its order on the way. #}
    {% set pairs = (columns or {}).items() | map("list") | list %}
    {{ return(highwater._mark(dict(call, columns=pairs, overlap_days=overlap_days | int))) }}
{% endmacro %}


{% macro _require_writer(window) %}
    {% if not highwater._is_inside_writer() %}
        {% call highwater._refuse() %}
            {{ window }} works only inside a writer. Put it, with the whole SELECT, between
            `call highwater.upsert(...)` and `endcall`.
        {% endcall %}
    {% endif %}
{% endmacro %}
