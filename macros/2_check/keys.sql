{% macro _refuse_null_keys(load, batch, count) %}
    {% set shown = (load.key + load.columns | reject('in', load.key) | list)[:load.key | length + 3] %}
    {% do highwater._refuse(
        count ~ " rows have a NULL in the key (" ~ load.key | join(', ', attribute='name') ~ "): "
        ~ highwater._examples('select ' ~ highwater._list(shown) ~ ' from ' ~ batch ~ ' where ' ~ highwater._any_null(load.key))
        ~ ". Correct them at the source, or filter them out in the SELECT."
    ) %}
{% endmacro %}


{# Examples of the values of `columns` that several rows share. #}
{% macro _repeated(relation, columns) %}
    {% set values = highwater._comparable_list(columns) %}
    {{ return(highwater._examples(
        'select ' ~ values ~ ' from ' ~ relation ~ ' as repeats group by ' ~ values ~ ' having count(*) > 1'
    )) }}
{% endmacro %}


{# Rows alike in `identity` must be alike in `columns` too: nothing says which of them is right. #}
{% macro _check_conflicts(relation, identity, columns, way_out) %}
    {% set distinct = '(select distinct ' ~ highwater._comparable_list(columns, named=true) ~ ' from ' ~ relation ~ ' as candidates)' %}
    {% set examples = highwater._repeated(distinct, identity) %}
    {% if examples %}
        {% do highwater._refuse(
            "the source has rows with the same " ~ identity | join(' and ', attribute='name') ~ " but different values: " ~ examples ~ ". " ~ way_out
        ) %}
    {% endif %}
{% endmacro %}


{# A table that highwater did not fill, or filled by another key, may not have one row for each key. #}
{% macro _check_stored_keys(load) %}
    {% set stored = '(' ~ highwater._stored_rows(load) ~ ')' %}
    {% set unkeyed = highwater._count_rows(highwater._stored_rows(load, highwater._any_null(load.key))) %}
    {% set new = load.key | rejectattr('stored') | join(', ', attribute='name') %}
    {% if unkeyed and new %}
        {% do highwater._refuse(
            "its key now has " ~ new ~ ", which the stored rows lack. Rename the column in " ~ load.target ~ ", or add and fill it"
            ~ (", or rebuild with --full-refresh." if load.rebuildable else ".")
        ) %}
    {% elif unkeyed %}
        {% do highwater._refuse(
            "its table has " ~ unkeyed ~ " rows with a NULL in the key, which no load can match. Give them a key, or remove them: "
            ~ "delete from " ~ load.target ~ " where " ~ highwater._any_null(load.key)
        ) %}
    {% elif not load.asked %}
        {% do highwater._check_not_doubled(load, stored) %}
    {% endif %}
{% endmacro %}


{% macro _check_not_doubled(load, relation) %}
    {% set examples = highwater._repeated(relation, load.key) %}
    {% if examples %}
        {% do highwater._refuse(
            "its table holds some keys more than once: " ~ examples ~ ". A reconcile keeps one row for each, "
            ~ "and also applies `deletes`: " ~ highwater._reconcile_command(load.model)
        ) %}
    {% endif %}
{% endmacro %}
