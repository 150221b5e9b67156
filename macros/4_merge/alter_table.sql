{# Gives a table its aligned columns. Returns whether anything changed. #}
{% macro _alter_table(relation, columns) %}
    {% set changed = [] %}
    {% for column in columns if column.stored != column.type %}
        {% do changed.append(column) %}
        {% if column.stored %}
            {% do highwater._engine('widen', relation, column) %}
        {% elif column.remade %}
            {# In this order, because it may be the table's only column. #}
            {% do highwater._run('alter table ' ~ relation ~ ' add column _hw_remade ' ~ column.type) %}
            {% do highwater._run('alter table ' ~ relation ~ ' drop column ' ~ column.quoted) %}
            {% do highwater._run('alter table ' ~ relation ~ ' rename column _hw_remade to ' ~ column.quoted) %}
        {% else %}
            {% do highwater._run('alter table ' ~ relation ~ ' add column ' ~ column.quoted ~ ' ' ~ column.type) %}
        {% endif %}
    {% endfor %}
    {{ return(changed | length > 0) }}
{% endmacro %}
