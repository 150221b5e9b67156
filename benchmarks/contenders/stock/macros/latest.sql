{# The target's greatest value as a literal, with which an engine can skip files or use an index. #}
{% macro latest(column) %}
    {% if execute %}
        {{ return(run_query('select max(' ~ column ~ ') from ' ~ this)[0][0]) }}
    {% endif %}
{% endmacro %}
