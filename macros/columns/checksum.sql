{# A value as text that every engine spells alike, and that widening a number leaves alone. #}
{% macro _canonical(value, kind) -%}
    {%- set text = highwater._engine("text", value, kind) | trim -%}
    {%- if kind in ["decimal", "timestamp", "timestamptz", "time"] -%}
        case
            when strpos({{ text }}, '.') > 0 then rtrim(rtrim({{ text }}, '0'), '.') else {{ text }}
        end
    {%- else -%} {{ text }}
    {%- endif -%}
{%- endmacro %}


{# History stores this, so it is a format and must not change. Lengths keep the values apart.
   NULLs are left out, so a new empty column changes nothing. #}
{% macro _checksum(columns) %}
    {% set by_name = dict(zip(highwater._lower_names(columns), columns)) %}
    {% set parts = ["''"] %}
    {% for name in by_name | list | sort(case_sensitive=true) %}
        {% set column = by_name[name] %}
        {# The format has this one zoned type in the session's zone. #}
        {% set kind = "timestamp" if column.type | lower == "timestamptz_ns" else column.kind %}
        {% set text = highwater._canonical(column.quoted, kind) %}
        {% set label = highwater._literal(name | length ~ ":" ~ name) %}
        {% set part %}
            coalesce({{ label }} || cast(length({{ text }}) as varchar) || ':' || {{ text }}, '')
        {% endset %}
        {% do parts.append(part) %}
    {% endfor %}
    {{ return(highwater._engine("md5", highwater._concat(parts))) }}
{% endmacro %}


{# The count and the summed native hashes of a relation's rows, as text. It is only ever compared
   with the last load's, so a new version of the engine may change it. #}
{% macro _table_checksum(relation, columns) %}
    {% set found = highwater._query(highwater._checksum_query(relation, columns))[0] %}
    {{ return(found.row_count ~ ":" ~ found.total) }}
{% endmacro %}


{% macro _checksum_query(relation, columns) %}
    select
        count(*) as row_count,
        cast(coalesce(sum({{ highwater._engine("row_hash", columns) }}), 0) as varchar) as total
    from {{ relation }} as summed
{% endmacro %}
