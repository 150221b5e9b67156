{# Gives a table its aligned columns. Returns whether any changed. #}
{% macro _alter_table(relation, columns) %}
    {% set altered = [] %}
    {% for column in columns if column.stored != column.type %}
        {% do highwater._alter_column(relation, column) %}
        {% do altered.append(column) %}
    {% endfor %}
    {{ return(altered | length > 0) }}
{% endmacro %}


{% macro _alter_column(relation, column) %}
    {% set alter = 'alter table ' ~ relation %}
    {% if column.stored %}
        {% do highwater._engine('widen', relation, column) %}
    {% elif column.remade %}
        {# In this order, because it may be the table's only column. #}
        {% do highwater._run(alter ~ ' add column _hw_remade ' ~ column.type) %}
        {% do highwater._run(alter ~ ' drop column ' ~ column.quoted) %}
        {% do highwater._run(alter ~ ' rename column _hw_remade to ' ~ column.quoted) %}
    {% else %}
        {% do highwater._run(alter ~ ' add column ' ~ column.quoted ~ ' ' ~ column.type) %}
    {% endif %}
{% endmacro %}
