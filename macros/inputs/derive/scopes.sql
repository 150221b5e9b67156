{# A scope is the output rows that some inputs' changes reach. It has:
     conditions   for those rows (see columns/scopes.sql), or none if they are too many to list
     causes       such as "212 changes in orders"
     description  for the load's line
   Follows that go by the same columns share one, so that the SELECT is read once for them. #}
{% macro _scopes(changed_follows, output_columns) %}
    {% set groups = {} %}
    {% for follow in changed_follows %}
        {% set names = highwater._lower_names(follow.by) | join(", ") %}
        {% do groups.update({names: groups.get(names, []) + [follow]}) %}
    {% endfor %}

    {% set scopes = [] %}
    {% for follows in groups.values() %}
        {% do scopes.append(highwater._scope(follows, output_columns)) %}
    {% endfor %}
    {{ return(scopes) }}
{% endmacro %}


{% macro _scope(follows, output_columns) %}
    {% set queries, causes = [], [] %}
    {% for follow in follows %}
        {% do queries.append(highwater._reached_values(follow, highwater._with_null_row(follow))) %}
        {% set noun = "recent row" if follow.since else "change" %}
        {% do causes.append(highwater._plural(follow.changes.count, noun) ~ " in " ~ follow.name) %}
    {% endfor %}
    {% set all_values = queries | join(" union all ") %}

    {# Each column has a list of its own, which engines push down. That may reach more rows than the
       pairs of values would, and never fewer. #}
    {% set lists, reached = [], [] %}
    {% for column in highwater._columns_of(all_values) %}
        {% set listed = highwater._list_values(column, highwater._subquery(all_values)) %}
        {% for output in highwater._named(output_columns, [column.name]) if listed %}
            {% do lists.append([output, listed]) %}
            {% do reached.append(highwater._plural(listed.count, "value") ~ " of " ~ output.name) %}
        {% endfor %}
    {% endfor %}

    {% set causes = causes | unique | join(" and ") %}
    {% set scope = highwater._listed_scope(lists) if lists else {"conditions": none} %}
    {% set description = causes ~ " reached " ~ reached | join(" and ") %}
    {{ return(dict(scope, causes=causes, description=description)) }}
{% endmacro %}


{# A changed row may have begun or ceased to join. In its place, a left join gives all NULLs. #}
{% macro _with_null_row(follow) %}
    {% set columns = highwater._named(follow.columns, follow.needed) %}
    (
        select {{ highwater._list(columns) if columns else "1" }}
        from {{ follow.changes.rows }} as changed
        union all
        select {{ (["null"] * (columns | length or 1)) | join(", ") }}
    )
{% endmacro %}


{# Whether the scopes hold over half of a table of some size, when comparing all of it is faster. #}
{% macro _is_most_of_table(run, last, scopes) %}
    {% if last.target_rows is not none and last.target_rows < 2000 %}
        {{ return(false) }}
    {% endif %}
    {% set in_scope = highwater._scoped("select * from " ~ run.table, scopes) %}
    {% set reached = highwater._count_rows(in_scope) %}
    {% if reached < 1000 %} {{ return(false) }} {% endif %}

    {% set twice_as_many = "select 1 from " ~ run.table ~ " limit " ~ 2 * reached %}
    {{ return(highwater._count_rows(twice_as_many) < 2 * reached) }}
{% endmacro %}
