{# A scope is a set of rows, given as `conditions` that no row meets two of. They are run one at a
   time, because an engine pushes no `or` down to a table, not even `in (...) or ... is null`. #}
{# The conditions for the rows whose columns all have listed values. `lists` pairs each column with
   what _list_values found for it. #}
{% macro _list_conditions(lists, in_table) %}
    {% set column, listed = lists[0] %}
    {% set own = highwater._value_conditions(column.quoted, listed, in_table) %}
    {% if not lists[1:] %} {{ return(own) }} {% endif %}

    {% set rest = highwater._list_conditions(lists[1:], in_table) %}
    {% set conditions = [] %}
    {% for condition in own[:1] %}
        {% for other in rest %} {% do conditions.append(condition ~ " and " ~ other) %} {% endfor %}
    {% endfor %}
    {% for condition in own[1:] %}
        {% do conditions.append(condition ~ " and (" ~ rest | join(" or ") ~ ")") %}
    {% endfor %}
    {{ return(conditions) }}
{% endmacro %}


{# The scope of the rows whose columns all have listed values. It also has `table_conditions`, which
   find them faster in a plain scan of a table, and `membership`: one condition for those rows, to
   test rows with and not to find them. #}
{% macro _listed_scope(lists) %}
    {% set tests = [] %}
    {% for column, listed in lists %}
        {% set test %}
            coalesce(
                {% if listed.literals %}
                    {{ highwater._engine("is_in", column.quoted, listed.literals) }},
                {% endif %}
                {{ column.quoted ~ " is null" if listed.has_null else "false" }},
                false
            )
        {% endset %}
        {% do tests.append(test | trim) %}
    {% endfor %}
    {{ return({
        "conditions": highwater._list_conditions(lists, in_table=false),
        "table_conditions": highwater._list_conditions(lists, in_table=true),
        "membership": "(" ~ tests | join(" and ") ~ ")",
    }) }}
{% endmacro %}


{# One condition for the rows in any of the scopes. It is never NULL. #}
{% macro _in_scopes(scopes) %}
    {{ return("(" ~ (scopes | map(attribute="membership") | join(" or ") or "false") ~ ")") }}
{% endmacro %}


{# Conditions that each row in the scopes meets exactly one of. With none for `scopes`, all do. #}
{% macro _scope_conditions(scopes, in_table=false) %}
    {% if scopes is none %} {{ return(["true"]) }} {% endif %}
    {% set conditions = [] %}
    {% for scope in scopes %}
        {% set earlier = scopes[:loop.index0] %}
        {% set is_new = " and not " ~ highwater._in_scopes(earlier) if earlier else "" %}
        {% for condition in (scope.table_conditions if in_table else scope.conditions) %}
            {% do conditions.append(condition ~ is_new) %}
        {% endfor %}
    {% endfor %}
    {{ return(conditions or ["false"]) }}
{% endmacro %}


{# A query for the rows of `sql` that are in the scopes. `in_table` says that it scans a table. #}
{% macro _scoped(sql, scopes, in_table=false) %}
    {% for condition in highwater._scope_conditions(scopes, in_table) %}
        {{ "union all" if not loop.first }}
        select *
        from {{ highwater._subquery(sql) }} as all_rows
        where {{ condition }}
    {% endfor %}
{% endmacro %}


{# A query for the rows of `sql` that have a key of `keys`, which is a relation. `is_match` is the
   condition for that, between a `keyed` row and a `listed_row`. #}
{% macro _rows_with_keys(sql, key, keys, is_match) %}
    {% set lists = [] %}
    {% for column in key %}
        {% set listed = highwater._list_values(column, keys) %}
        {% if listed %} {% do lists.append([column, listed]) %} {% endif %}
    {% endfor %}
    {% set scopes = [highwater._listed_scope(lists)] if lists else none %}
    select *
    from ({{ highwater._scoped(sql, scopes) }}) as listed_row
    where exists (select 1 from {{ keys }} as keyed where {{ is_match }})
{% endmacro %}
