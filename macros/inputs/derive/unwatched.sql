{# The reason to read everything if the SELECT reads a table that cannot be watched, or none. #}
{% macro _unwatched_table(run, spec, select, logic, follows) %}
    {% set stamped_ids = highwater._stamped_ids(follows) %}
    {% set upstream = highwater._upstream(stamped_ids) %}

    {# A source that is a view is summed as it is, and one that is followed has its watermark. #}
    {% set names = [] %}
    {% for parent in upstream if parent.kind == "view" and parent.id not in stamped_ids %}
        {% do names.append(parent.table.identifier) %}
    {% endfor %}
    {% set outline = highwater._outline_with_views(run, spec, select, logic, names) %}

    {% set known = upstream | selectattr("sql") | map(attribute="sql") | list
        + follows | selectattr("since") | map(attribute="sql") | list %}
    {% for name in highwater._unknown_tables(outline, known) %}
        {{ return("as it reads " ~ name ~ ", which is no ref() or source() of this target") }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
