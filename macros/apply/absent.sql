{# A source can lose rows for a while, as when it is reloaded. They come back with their old stamps,
   which no window holds. So a whole read that deletes more than a few rows keeps their keys for 30
   days, and inputs/returned.sql watches for them. #}
{% macro _write_absent_keys(load, staged) %}
    {% set spec, select = load.spec, load.select %}
    {% if load.plan.reads != "everything" %} {{ return(none) }} {% endif %}
    {% set earlier = highwater._existing_beside(this, "absent") %}
    {% set is_watched = spec.reads == "windows" and spec.mirrors and select.is_filtered
        and not select.reads_files %}

    {% set queries = [] %}
    {% if is_watched %}
        {% set queries = highwater._newly_absent(load, staged)
            + highwater._still_absent(load, staged, earlier) %}
    {% endif %}

    {% if queries %}
        {% set all_keys = queries | join(" union all ") %}
        {% set keys = highwater._step(load.workspace, "absent", all_keys, "table") %}
        {% set relation = highwater._table_beside(this, "absent") %}
        {% do highwater._replace_beside(load.run, relation, "select * from " ~ keys) %}
    {% elif earlier %} {% do highwater._drop_beside(earlier) %}
    {% endif %}
{% endmacro %}


{# A query for the keys that this load removes, in a list. It is empty if they are ordinary deletes:
   under 100, and under a thousandth of the table. #}
{% macro _newly_absent(load, staged) %}
    {% set run, key, counts = load.run, load.shape.key, staged.counts %}
    {% set count = (counts.replaced - counts.inserted if run.replaced else counts.deleted) | int %}
    {% if count <= 0 or (run.replaced and not highwater._has_same_key(load)) %} {{ return([]) }}
    {% elif count < 100 %}
        {% set enough %}
            select 1 from {{ run.replaced or run.table }} limit {{ count * 1000 + 1 }}
        {% endset %}
        {% if highwater._count_rows(enough) > count * 1000 %} {{ return([]) }}
        {% endif %}
    {% endif %}

    {% set query %}
        select
            {{ highwater._list(key) }},
            {{ highwater._time_literal(run.started_at) }} as _hw_since
        {% if run.replaced %}
            from {{ run.replaced }} as replaced
            where not {{ highwater._has_key_in(key, "replaced", staged.rows) }}
        {% else %}
            from {{ staged.rows }} as changes
            where _hw_action = 'delete'
        {% endif %}
    {% endset %}
    {{ return([query]) }}
{% endmacro %}


{% macro _still_absent(load, staged, earlier) %}
    {% if not (earlier and highwater._has_same_key(load)) %} {{ return([]) }} {% endif %}
    {% set key = load.shape.key %}
    {% set written = highwater._subquery(highwater._rows_to_write(load, staged.rows)) %}
    {% set query %}
        select {{ highwater._list(key) }}, _hw_since
        from {{ earlier }} as absent
        where _hw_since > {{ highwater._time_literal(load.run.started_at) }} - interval '30' day
            and not {{ highwater._has_key_in(key, "absent", written) }}
    {% endset %}
    {{ return([query] if highwater._has_rows(query) else []) }}
{% endmacro %}


{# After an edit, the keys that are gone may be of another kind than today's. #}
{% macro _has_same_key(load) %}
    {% if load.survey.may_be_edited %} {{ return(false) }} {% endif %}
    {{ return(load.state.last.settings.key == load.spec.key) }}
{% endmacro %}
