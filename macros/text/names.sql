{% macro _as_list(value) %}
    {% if value is string %} {{ return([value]) }} {% endif %} {{ return(value or []) }}
{% endmacro %}


{# One name or several, as a list of names without their quotes. #}
{% macro _names(value) %}
    {% set names = [] %}
    {% for name in highwater._as_list(value) %}
        {% do names.append(highwater._unquoted(name | trim)) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# Not adapter.quote, which on dbt 2 leaves a quote inside the name unescaped. #}
{% macro _quote(name) %} {{ return('"' ~ name | replace('"', '""') ~ '"') }} {% endmacro %}


{% macro _unquoted(name) %}
    {% if name.startswith('"') and name.endswith('"') %}
        {{ return(name[1:-1] | replace('""', '"')) }}
    {% endif %}
    {{ return(name) }}
{% endmacro %}


{% macro _lower_names(columns) %}
    {{ return(columns | map(attribute="name") | map("lower") | list) }}
{% endmacro %}


{# The columns' names for a message. #}
{% macro _spelled(columns, separator=", ") %}
    {{ return(columns | map(attribute="name") | join(separator)) }}
{% endmacro %}


{# The columns that have one of these names in any letter case, in the order of the names. #}
{% macro _named(columns, names) %}
    {% set known = highwater._lower_names(columns) %}
    {% set found = [] %}
    {% for name in names | map("lower") if name in known %}
        {% do found.append(columns[known.index(name)]) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# The columns that `others` has no namesake of. #}
{% macro _without(columns, others) %}
    {% set names = others | map(attribute="name") | list %}
    {{ return(columns | rejectattr("name", "in", names) | list) }}
{% endmacro %}


{# The columns for which a query's row is true. Its own columns are `prefix` and 1, 2, 3 and so
   on. #}
{% macro _flagged(columns, row, prefix) %}
    {% set flagged = [] %}
    {% for column in columns %}
        {% if row[prefix ~ loop.index] %} {% do flagged.append(column) %} {% endif %}
    {% endfor %}
    {{ return(flagged) }}
{% endmacro %}
