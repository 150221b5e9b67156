{# Drift is what a whole read writes that a routine run would not have. Returns how many rows that
   is, or none if there is no telling: a routine run would have read everything too. #}
{% macro _drift(load, batch, staged) %}
    {% set spec, plan, shape, counts = load.spec, load.plan, load.shape, staged.counts %}
    {% set is_scheduled = plan.is_trusted and not (load.survey.reason or shape.unfilled) %}
    {% if spec.reads == "changes" %} {{ return(staged.strays) }}
    {% elif spec.reads != "windows" or not is_scheduled %} {{ return(none) }}
    {% elif highwater._is_hash_diff(spec, load.select.is_filtered) %} {{ return(none) }}
    {% elif not (counts.inserted or counts.updated or counts.deleted) %} {{ return(0) }}
    {% endif %}

    {% set routine_rows = highwater._routine_rows(load, batch) %}
    {% if not routine_rows %} {{ return(none) }} {% endif %}
    {% set routine = highwater._subquery(routine_rows) %}
    {% set drifted %}
        select 1
        from {{ staged.rows }} as changes
        where not {{ highwater._has_key_in(shape.key, "changes", routine) }}
            {# A truncate or a key change deletes a row without naming it as its own key. #}
            {% if shape.operation %}
                and not (_hw_action = 'delete' and exists (
                    select 1 from {{ routine }} as events
                    where _hw_kind = {{ highwater._event_kinds().truncate }}
                ))
            {% endif %}
            {% if shape.operation and shape.old_key %}
                and not (_hw_action = 'delete' and exists (
                    select 1 from {{ routine }} as events
                    where
                        {%- for old, new in zip(shape.old_key, shape.key) %}
                        events.{{ old.quoted }} = changes.{{ new.quoted }}
                        {{ "and" if not loop.last }}
                        {%- endfor %}
                ))
            {% endif %}
    {% endset %}
    {{ return(highwater._count_rows(drifted)) }}
{% endmacro %}


{# A query for the rows that a routine run would have read, or none if they cannot be told. #}
{% macro _routine_rows(load, batch) %}
    {% if not load.select.reads_files %}
        {% set plan = dict(load.plan, reads="window") %}
        {% set reading = highwater._read_window(load.run, load.select, load.state, plan) %}
        {{ return(highwater._source_rows(load.shape, reading.sql)) }}
    {% elif not highwater._named(load.shape.selected, ["_file"]) %} {{ return(none) }}
    {% endif %}

    {% set paths = [] %}
    {% for landing in load.reading.landings %}
        {# A file that was sent again can make a routine run read everything. #}
        {% if landing.resent_paths %} {{ return(none) }} {% endif %}
        {% do paths.extend(landing.changed_files | map(attribute="path") | list) %}
    {% endfor %}
    select *
    from {{ batch.rows }} as batch
    where {{ highwater._is_file_in(paths) }}
{% endmacro %}
