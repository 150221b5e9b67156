{# Stops the run. The message gives the cause and the way out; the model's name is added here. #}
{% macro _refuse(message) %}
    {% set load = context.get('highwater_staged') %}
    {% if load %}
        {% do highwater._drop_scratch(load) %}
    {% endif %}
    {% set node = context.get('model') or {} %}
    {% set subject = 'highwater refused ' ~ node.name if node.resource_type in ['model', 'test', 'unit_test'] else 'highwater refused' %}
    {# A database error is printed without the stack of macros, which means nothing to the user. #}
    {% do (exceptions.raise_database_error if execute else exceptions.raise_compiler_error)(
        subject ~ ': ' ~ [message, context.get('highwater_hint')] | select | join(' ')
    ) %}
{% endmacro %}


{% macro _refuse_any(problems) %}
    {% if problems %}
        {% do highwater._refuse(problems | join(' ')) %}
    {% endif %}
{% endmacro %}


{# A few rows of a query as text for a message, or '' if it has none. #}
{% macro _examples(sql) %}
    {% set rows = highwater._query('select * from (' ~ sql ~ '\n) as examples limit 6') %}
    {% set examples = [] %}
    {% for row in rows[:5] %}
        {% do examples.append(highwater._show_row(row)) %}
    {% endfor %}
    {{ return(examples | join(', ') ~ (' and more' if rows | length > 5 else '')) }}
{% endmacro %}


{% macro _show_row(row) -%}
    ({% for name, value in row.items() %}{{ name }}={{ 'NULL' if value is none else value | string | truncate(60) }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{% macro _reconcile_command(name) -%}
    dbt run --select {{ name }} --vars '{highwater_reconcile: true}'
{%- endmacro %}
