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
        {% set key = highwater._merge_key(load) %}
        {% do highwater._run(
            'delete from ' ~ load.target ~ ' where (' ~ key ~ ') in (select ' ~ key ~ ' from ' ~ load.changes ~ ' where ' ~ doomed | join(' or ') ~ ')'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _merge_key(load) %}
    {{ return(load.merge_key | join(', ') if load.writer == 'history' else highwater._list(load.key)) }}
{% endmacro %}
