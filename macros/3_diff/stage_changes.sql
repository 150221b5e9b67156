{# Stages a writer's changes, counts them, and runs the checks that need them. Returns the changes. #}
{% macro _stage_changes(load, sql) %}
    {% if not load.running %}
        {{ return(highwater._step(load, 'changes', sql)) }}
    {% endif %}

    {% if not (load.target or load.writer == 'apply_changes') or load.writer == 'reload' %}
        {% do highwater._count_rebuild(load) %}
        {{ return(highwater._step(load, 'changes', sql)) }}
    {% endif %}

    {% set changes = highwater._step(load, 'changes', sql, 'table') %}
    {% set timed = load.trusted and load.stamp and load.watermark is not none and load.mode != 'backfill' %}
    {% set keyed = load.target and load.writer != 'history' %}
    {% set query %}
        select
            {{ highwater._count_if("_hw_action = 'insert'") }} as inserted,
            {{ highwater._count_if("_hw_action = 'update'") }} as updated,
            {{ highwater._count_if("_hw_action = 'delete'") }} as deleted
            {% if keyed %}, {{ highwater._count_if('_hw_doubled') }} as doubled, count(*) - count(distinct ({{ highwater._list(load.key) }})) as repeats{% endif %}
            {% if timed %}, {{ highwater._lateness_totals(load) }}{% endif %}
        from {{ changes }}
    {% endset %}
    {% set counts = highwater._query(query)[0] %}
    {% do load.counts.update(counts) %}
    {% set load.changes = changes %}

    {% if counts.repeats %}
        {% do highwater._check_not_doubled(load, changes) %}
    {% endif %}
    {% if counts.deleted and load.mirrors %}
        {% do highwater._check_deletes(load) %}
    {% endif %}
    {# A column that holds the run's time would have made most of the batch differ. #}
    {% if (counts.updated or counts.deleted) and (counts.inserted + counts.updated) * 2 >= load.key_count %}
        {% do highwater._check_run_stamps(load, changes) %}
    {% endif %}
    {{ return(changes) }}
{% endmacro %}


{# Every key is written, so there is nothing to stage or count again. #}
{% macro _count_rebuild(load) %}
    {% set replaced = load.replaced or (load.target if load.whole else none) %}
    {% if replaced %}
        {% do highwater._check_mass_delete(load, highwater._count_rows('select 1 from ' ~ replaced), load.key_count) %}
    {% endif %}
    {% do load.counts.update({'inserted': load.key_count}) %}
{% endmacro %}
