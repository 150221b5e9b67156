{# A flat mapping as Python's json.dumps writes it, with its keys in their own order. Stored
   checksums are made from this text, and dbt 2's tojson sorts keys and leaves out escapes. #}
{% macro _json_object(mapping) %}
    {% set members = [] %}
    {% for name, value in mapping.items() %}
        {% do members.append(tojson(name) ~ ": " ~ tojson(value)) %}
    {% endfor %}
    {% set json = "{" ~ members | join(", ") ~ "}" %}
    {% if highwater._fits("[ -~]*", json) %} {{ return(json) }} {% endif %}
    {{ return(highwater._escape_non_ascii(json)) }}
{% endmacro %}


{# Only dbt 2 gets here, so the engine is DuckDB. #}
{% macro _escape_non_ascii(json) %}
    {% set query %}
        select string_agg(
            case
                when code < 127 then chr(code)
                when code < 65536 then printf('\u%04x', code)
                else printf('\u%04x\u%04x', 55232 + code // 1024, 56320 + code % 1024)
            end,
            '' order by place
        ) as escaped
        from (
            select unicode(letter) as code, place
            from unnest(string_split({{ highwater._literal(json) }}, ''))
                with ordinality as letters (letter, place)
        )
    {% endset %}
    {{ return(highwater._query(query)[0].escaped) }}
{% endmacro %}
