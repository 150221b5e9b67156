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
            {% set problem %}
                {% if not highwater._is_listable(input) %}
                    `follows` goes by {{ output.name }}, a {{ input.type }}. Give it a column of
                    text, whole or decimal numbers, dates, times, booleans or UUIDs.
                {% elif family != families.get(output.kind, output.kind) %}
                    `follows` gives {{ output.name }} as {{ input.type }} from {{ follow.name }},
                    but the SELECT gives it as {{ output.type }}. Use the SELECT's own expression.
                {% elif output not in shape.compared %}
                    `follows` goes by {{ output.name }}, which `ignore` lists. Take it out of one.
                {% endif %}
            {% endset %}
            {% do highwater._refuse_any([problem]) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
