{# Each follow must go by output columns, whose values can be listed and compared with its own. #}
{% macro _check_group_columns(follows, shape) %}
    {% set families = {
        "decimal": "integer", "timestamp": "date", "timestamptz": "date", "float": "integer"
    } %}
    {% for follow in follows %}
        {% set names = follow.by | map(attribute="name") | list %}
        {% set outputs = highwater._pick(shape.selected, names, "`follows`") %}
        {% set inputs = highwater._columns_of(highwater._reached_values(follow, follow.input)) %}
        {% for output, input in zip(outputs, inputs) %}
            {% set family = families.get(input.kind, input.kind) %}
            {% call highwater._refuse_any() %}
                {% if not highwater._is_listable(input) %}
                    `follows` goes by {{ output.name }}, a {{ input.type }}. Give it a column of
                    text, whole or decimal numbers, dates, times, booleans or UUIDs.
                {% elif family != families.get(output.kind, output.kind) %}
                    `follows` gives {{ output.name }} as {{ input.type }} from {{ follow.name }},
                    but the SELECT gives it as {{ output.type }}. Use the SELECT's own expression.
                {% elif output not in shape.compared %}
                    `follows` goes by {{ output.name }}, which `ignore` lists. Take it out of one.
                {% endif %}
            {% endcall %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# The output columns that a follow goes by. #}
{% macro _group_columns(follow, columns) %}
    {{ return(highwater._named(columns, follow.by | map(attribute="name") | list)) }}
{% endmacro %}


{% macro _check_frozen(frozen, shape, sql) %}
    {% if not highwater._mentioned(frozen, highwater._lower_names(shape.selected)) %}
        {% call highwater._refuse() %}
            `frozen` names no column of the SELECT. Give a condition on its output:
            {{ highwater._spelled(shape.selected) }}.
        {% endcall %}
    {% endif %}
    {% set query %}
        select {{ highwater._subquery(frozen) }} as frozen
        from {{ highwater._subquery(sql) }} as model_rows
    {% endset %}
    {% set result = highwater._columns_of(query)[0] %}
    {% if result.kind != "boolean" %}
        {% do highwater._refuse("`frozen` gives a " ~ result.type ~ ", not true or false.") %}
    {% endif %}
{% endmacro %}
