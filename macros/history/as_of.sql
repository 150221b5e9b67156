{% macro as_of(relation, timestamp) %}
    {% set time = highwater._parse_time(timestamp, "as_of's timestamp") %}
    {% if relation is string and '__dbt__cte__' not in relation %}
        {% do highwater._refuse("as_of needs a ref() or a source(), such as as_of(ref('" ~ relation ~ "'), ...).") %}
    {% endif %}
    {% set columns = [] %}
    {% for column in (adapter.get_columns_in_relation(relation) if execute and relation is not string else []) %}
        {% do columns.append(adapter.quote(column.name)) if column.name | lower not in ['checksum', 'from_ts', 'until_ts'] %}
    {% endfor %}
    {{ return('(select ' ~ (columns | join(', ') or '*') ~ ' from ' ~ relation ~ ' where ' ~ highwater._valid_at(time) ~ ')') }}
{% endmacro %}


{% macro _valid_at(time) -%}
    from_ts <= {{ highwater._time_literal(time) }} and (until_ts is null or until_ts > {{ highwater._time_literal(time) }})
{%- endmacro %}
