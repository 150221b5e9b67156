{# The statements that give a table its aligned columns. #}
{% macro _alter_statements(relation, columns) %}
    {% set statements = [] %}
    {% for column in columns if not column.stored %}
        {% do statements.extend(highwater._add_column_statements(relation, column)) %}
    {% endfor %}

    {% set widened = [] %}
    {% for column in columns if column.stored and column.stored != column.type %}
        {% do widened.append(column) %}
    {% endfor %}
    {% if widened %}
        {{ return(highwater._engine("widen_statements", relation, widened) + statements) }}
    {% endif %}
    {{ return(statements) }}
{% endmacro %}


{% macro _add_column_statements(relation, column) %}
    {% set alter = "alter table " ~ relation %}
    {% if not column.is_remade %}
        {{ return([alter ~ " add column " ~ column.quoted ~ " " ~ column.type]) }}
    {% endif %}

    {# In this order, because it may be the table's only column. #}
    {{ return([
        alter ~ " add column _hw_remade " ~ column.type,
        alter ~ " drop column " ~ column.quoted,
        alter ~ " rename column _hw_remade to " ~ column.quoted,
    ]) }}
{% endmacro %}
