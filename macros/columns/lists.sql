{# An engine pushes a list of literals through joins, totals and window partitions, and skips the
   parts of a table that hold none of them. It seldom does that for a subquery. #}
{# The distinct values that a column has in `relation`, or none if they cannot be listed or are more
   than `most`:
     literals  with commas, or none if there are none
     count     how many. NULL counts only if it is alone.
     has_null #}
{% macro _list_values(column, relation, most=none) %}
    {% if not highwater._is_listable(column) %} {{ return(none) }} {% endif %}

    {% set text = "cast(" ~ column.quoted ~ " as varchar)" %}
    {% set string %}
        chr(39) || replace({{ text }}, chr(39), chr(39) || chr(39)) || chr(39)
    {% endset %}
    {% set literal %}
        {% if column.kind == "integer" %}
            {{ text }}
        {% elif column.kind == "text" %}
            {{ string }}
        {% else %}
            'cast(' || {{ string }} || ' as {{ column.type }})'
        {% endif %}
    {% endset %}
    {% set limit = highwater._engine("traits").list_length %}
    {% set if_short = "case when total <= " ~ limit ~ " then literal end" %}
    {% set query %}
        select
            {{ dbt.listagg(if_short, "','") }} as literals,
            count(*) as value_count,
            count(literal) as not_null
        from (
            select literal, sum(length(literal) + 1) over () as total
            from (
                select {{ literal }} as literal
                from (
                    select distinct {{ highwater._comparable_list([column]) }}
                    from {{ relation }} as listed
                    limit {{ most + 1 if most else limit }}
                ) as distinct_values
            ) as literals
        ) as measured
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% if found.not_null and not found.literals %} {{ return(none) }}
    {% elif most and found.value_count > most %} {{ return(none) }}
    {% endif %}
    {{ return({
        "literals": found.literals,
        "count": found.not_null | int or 1,
        "has_null": found.value_count > found.not_null,
    }) }}
{% endmacro %}


{# Whether a value's text gives that value back on every engine. #}
{% macro _is_listable(column) %}
    {{ return(column.kind not in ["float", "binary", "nested", "other"]) }}
{% endmacro %}


{# The conditions for the rows with a `listed` value: one for the literals, and one for NULL. With
   `in_table` they may be faster, and are only for a plain scan of a table. #}
{% macro _value_conditions(value, listed, in_table) %}
    {% set conditions = [] %}
    {% if listed.literals and in_table %}
        {% do conditions.append(highwater._engine("scan_filter", value, listed) | trim) %}
    {% elif listed.literals %} {% do conditions.append(value ~ " in (" ~ listed.literals ~ ")") %}
    {% endif %}
    {% if listed.has_null %} {% do conditions.append(value ~ " is null") %} {% endif %}
    {{ return(conditions) }}
{% endmacro %}
