{% macro load_log() %} {{ return(highwater._log_table("load")) }} {% endmacro %}


{# The package's on-run-start hook. Threads that each created the logs would conflict. #}
{% macro create_logs() %}
    {% if execute and highwater._command_builds() %}
        {% do highwater._create_log("load") %}
        {% if highwater._engine_has("files") %} {% do highwater._create_log("file") %} {% endif %}
        {% do highwater._engine("open_scratch") %}
    {% endif %}
    {{ return("") }}
{% endmacro %}
