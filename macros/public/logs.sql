{% macro load_log() %} {{ return(highwater._log_table("load")) }} {% endmacro %}


{# The package's on-run-start hook. Threads that each created the logs would conflict. #}
{% macro create_logs() %}
    {% if execute and highwater._command_builds() %}
        {% do highwater._create_log("load") %}
        {% do highwater._create_log("health") %}
        {% if highwater._engine_has("files") %} {% do highwater._create_log("file") %} {% endif %}
        {% do highwater._engine("open_scratch") %}
        {% do highwater._look_for_sample() %}
        {% do highwater._read_log() %}
    {% endif %}
    {{ return("") }}
{% endmacro %}


{# The package's on-run-end hook. #}
{% macro log_health(results) %}
    {% if execute and highwater._switch("highwater_log_health", default=true) %}
        {% do highwater._record_health(results) %}
    {% endif %}
    {{ return("") }}
{% endmacro %}
