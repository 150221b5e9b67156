{# The output columns that a follow goes by. #}
{% macro _group_columns(follow, columns) %}
    {{ return(highwater._named(columns, follow.by | map(attribute="name") | list)) }}
{% endmacro %}


{# The condition for a row whose group is gone, or was cut into by a purge; see
   writers/census.sql. #}
{% macro _is_in_kept_group(spec, columns, census) %}
    {% if not census %} {{ return("false") }} {% endif %}
    (
        {% for grouping, follows in highwater._by_grouping(spec.follows).items() %}
            {{ "or" if not loop.first }}
            {{ highwater._checksum(highwater._group_columns(follows[0], columns)) }} in (
                select group_id
                from {{ census }}
                where grouped_by = {{ highwater._literal(grouping) }} and (is_cut or rows_left = 0)
            )
        {% endfor %}
    )
{% endmacro %}
