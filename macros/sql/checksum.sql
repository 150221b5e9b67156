{# A value as text that every engine spells alike, and that widening a number leaves alone. #}
{% macro _canonical(value, column) %}
    {% set text = highwater._engine('text', value, column) %}
    {% if column.kind in ['decimal', 'timestamp', 'timestamptz', 'time'] %}
        {{ return("case when strpos(" ~ text ~ ", '.') > 0 then rtrim(rtrim(" ~ text ~ ", '0'), '.') else " ~ text ~ " end") }}
    {% endif %}
    {{ return(text) }}
{% endmacro %}


{# A row as one string. Lengths keep values apart; NULLs are left out, so a new empty column
   changes nothing. Stored checksums are made from this: it is a format, and must not change. #}
{% macro _row_text(columns) -%}
    concat(''
    {%- for column in columns | sort(attribute='name') %}
        {%- set text = highwater._canonical(column.quoted, column) %}
        {%- set name = column.name | lower %},
        coalesce({{ highwater._literal(name | length ~ ':' ~ name) }} || cast(length({{ text }}) as varchar) || ':' || {{ text }}, '')
    {%- endfor %}, '')
{%- endmacro %}


{% macro _checksum(columns) %}
    {{ return(highwater._engine('md5', highwater._row_text(columns))) }}
{% endmacro %}
