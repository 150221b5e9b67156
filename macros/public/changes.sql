{# One entry of derive's `follows`. The load checks it against the input; see inputs/derive/. #}
{% macro changes(relation, by, since=none, lookback=none, timezone="UTC") %}
    {% set is_ephemeral = (relation | string).startswith("__dbt__cte__") %}
    {% set expressions = by.values() | list if by is mapping else by %}
    {% call highwater._refuse_any() %}
        {% if relation is undefined or (relation is string and not is_ephemeral) %}
            changes needs a ref() or a source(), such as changes(ref('orders'), 'customer_id').
        {% endif %}
        {% if by is undefined or highwater._columns_problem("by", expressions, true) | trim %}
            changes needs `by`: an output column that the input also has, a list of them, or a
            mapping of output columns to SQL over the input's row.
        {% endif %}
        {% if since is not none and (since is not string or not since | trim) %}
            `since` is {{ highwater._given(since) }}. Give a column of the input, or an expression.
        {% elif since is none and lookback is not none %}
            changes has a `lookback` but no `since`, the column to look back in.
        {% endif %}
    {% endcall %}

    {% set columns = [] %}
    {% for name in (by | list if by is mapping else highwater._as_list(by)) %}
        {% set sql = by[name] if by is mapping else name %}
        {% do columns.append({"name": highwater._names(name)[0], "sql": sql}) %}
    {% endfor %}

    {% set call = dict(highwater._lookback(lookback, timezone), by=columns, since=since) %}
    {# While dbt parses, ref() does not give the real relation yet. #}
    {% if not execute or highwater._in_unit_test() %} {{ return(call) }} {% endif %}

    {% set identifier = relation | string if is_ephemeral else relation.identifier %}
    {{ return(dict(
        call,
        sql=relation | string,
        schema="" if is_ephemeral else relation.schema,
        name=identifier | replace("__dbt__cte__", ""),
        is_ephemeral=is_ephemeral
    )) }}
{% endmacro %}
