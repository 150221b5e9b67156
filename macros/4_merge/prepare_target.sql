{# The writes that dbt's merge cannot make. Each is safe to repeat, and the log comes last, so on an
   engine with no transactions the next run finishes whatever this one leaves half done. #}
{% macro _prepare_target(load) %}
    {% if load.shapeless %}
        {{ return(none) }}
    {% elif load.ledger %}
        {% do highwater._write_ledger(load) %}
    {% endif %}
    {% if not load.target %}
        {{ return(none) }}
    {% endif %}

    {% set load.altered = highwater._alter_table(load.target, load.table_columns) %}
    {% set counts = load.counts %}

    {% set doomed = [] %}
    {% if highwater._engine_has('slow_updates') and not model.config.get('merge_exclude_columns') %}
        {# With the old rows gone the merge only inserts, and leaves the rest of their row groups alone. #}
        {% do doomed.append("_hw_action <> 'insert'") if counts.updated or counts.deleted %}
    {% else %}
        {% do doomed.append("_hw_action = 'delete'") if counts.deleted and load.deletes == 'hard' %}
        {% do doomed.append('_hw_doubled') if counts.doubled %}
    {% endif %}

    {% if load.writer == 'reload' and load.whole %}
        {% do highwater._run('delete from ' ~ load.target) %}
    {% elif doomed %}
        {% set key = highwater._list(highwater._pick(load.table_columns, load.merge_key, 'unique_key')) %}
        {% do highwater._run(
            'delete from ' ~ load.target ~ ' where (' ~ key ~ ') in (select ' ~ key ~ ' from ' ~ load.changes ~ ' where ' ~ doomed | join(' or ') ~ ')'
        ) %}
    {% endif %}
{% endmacro %}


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


{# What the next load looks rows up by. A routine load finds these in place. #}
{% macro _index_target(load) %}
    {% if not load.shapeless and (load.altered or not load.trusted) %}
        {% do highwater._engine('create_index', this, highwater._list(highwater._pick(load.table_columns, load.merge_key, 'unique_key'))) %}
        {% if load.stamp and load.stamp.sql != load.key[0].quoted %}
            {% do highwater._engine('create_index', this, load.stamp.sql) %}
        {% endif %}
    {% endif %}
{% endmacro %}
