{% macro _on_dbt_2() %} {{ return(not dbt_version.startswith("1.")) }} {% endmacro %}


{# On dbt 2 each call to the database gets a new connection, so nothing temporary outlives it. #}
{% macro _keeps_session() %} {{ return(not highwater._on_dbt_2()) }} {% endmacro %}
