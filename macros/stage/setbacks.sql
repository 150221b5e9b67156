{# What the staged changes of a load that read only part can show to need a whole read. Returns the
   reason, or none. #}
{% macro _setback(load, batch, staged) %}
    {% if load.plan.reads == "everything" %} {{ return(none) }}
    {% elif highwater._moves_a_key(load, staged) %}
        {{ return("as a key has moved to another group") }}
    {% elif not (load.reading.landings and load.spec.mirrors) %} {{ return(none) }}
    {% elif highwater._may_have_lost_rows(load, batch) %}
        {{ return("as a file that was sent again may have lost rows") }}
    {% endif %}

    {# With no version, a whole read refuses a key that two files disagree on. #}
    {% set has_late_file = load.reading.landings | selectattr("has_late_file") | list %}
    {% if has_late_file and staged.counts.updated and not load.shape.order %}
        {{ return("as a late file has changed rows, and there is no `version`") }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# Whether a file that was loaded before may no longer hold one of its rows. Another file may still
   hold it, so only a whole read can tell that it is deleted. #}
{% macro _may_have_lost_rows(load, batch) %}
    {% set shape, paths = load.shape, [] %}
    {% for landing in load.reading.landings %}
        {% do paths.extend(landing.resent_paths) %}
    {% endfor %}
    {% if not paths or load.spec.deletes == "keep" or load.spec.period is none %}
        {{ return(false) }}
    {% elif not highwater._named(shape.selected, ["_file"]) %} {{ return(true) }}
    {% endif %}

    {% set is_lost %}
        {{ shape.current }}
        and {{ highwater._is_file_in(paths) }}
        and not {{ highwater._has_key_in(shape.key, "stored_rows", batch.rows) }}
    {% endset %}
    {{ return(highwater._has_rows(highwater._stored_rows(shape, load.run.table, is_lost))) }}
{% endmacro %}


{# Whether a scoped load would add a key that a stored row outside its scopes has, or delete one
   that the SELECT still gives there. Neither can happen if the scopes go by the key. #}
{% macro _moves_a_key(load, staged) %}
    {% set shape = load.shape %}
    {% set by_others = [] %}
    {% for follow in load.survey.follows if follow.has_changes and shape.key %}
        {% set columns = highwater._group_columns(follow, shape.columns) %}
        {% do by_others.extend(highwater._without(columns, shape.key)) %}
    {% endfor %}
    {% if not by_others %} {{ return(false) }} {% endif %}

    {% set alike = highwater._alike(shape.key, "keyed", "listed_row") %}
    {% set sides = [
        (staged.counts.inserted, "insert", highwater._stored_rows(shape, load.run.table)),
        (staged.counts.deleted, "delete", highwater._source_rows(shape, load.reading.whole_sql)),
    ] %}
    {% for count, action, other_side in sides if count %}
        {% set keys = "(select * from " ~ staged.rows ~ " where _hw_action = '" ~ action ~ "')" %}
        {% if highwater._has_rows(highwater._rows_with_keys(other_side, shape.key, keys, alike)) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
