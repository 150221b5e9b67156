{# An engine pushes a list of literals through joins, totals and window partitions, and skips the
   parts of a table that hold none of them. It seldom does that for a subquery. #}
{# The distinct values that a column has in `relation`, or none if they cannot be listed:
     literals  with commas, or none if there are none
     count     how many. NULL counts only if it is alone.
     has_null #}
{% macro _list_values(column, relation) %}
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
                    select distinct {{ column.quoted }} from {{ relation }} as listed
                    limit {{ limit }}
                ) as distinct_values
            ) as literals
        ) as measured
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% if found.not_null and not found.literals %} {{ return(none) }} {% endif %}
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
