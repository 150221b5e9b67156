{% macro as_of(relation, timestamp) %}
    {% set time = highwater._parse_time(timestamp, "as_of's timestamp") %}
    {% set is_ephemeral = "__dbt__cte__" in relation | string %}
    {% if relation is string and not is_ephemeral %}
        {% call highwater._refuse() %}
            as_of needs a ref() or a source(), such as as_of(ref('{{ relation }}'), ...).
        {% endcall %}
    {% endif %}

    {% set columns = [] %}
    {% if execute and not is_ephemeral %}
        {% for column in adapter.get_columns_in_relation(relation) %}
            {% if column.name | lower not in highwater._history_bookkeeping() %}
                {% do columns.append(highwater._quote(column.name)) %}
            {% endif %}
        {% endfor %}
    {% endif %}
    {% set versions %}
        (select {{ columns | join(", ") or "*" }}
        from {{ relation }}
        where {{ highwater._valid_at(time) }})
    {% endset %}
    {{ return(versions | trim) }}
{% endmacro %}
