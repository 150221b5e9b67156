{# The commands that messages tell a user to run. #}
{% macro _run_command(model_name) %}
    {{ return("dbt run --select " ~ model_name ~ highwater._target_flag()) }}
{% endmacro %}


{% macro _reconcile_command(model_name) %}
    {{ return(highwater._run_command(model_name) ~ " --vars '{highwater_reconcile: true}'") }}
{% endmacro %}


{# The cheapest one that makes a table equal its source. A stock model has no `spec`. #}
{% macro _repair_command(model_name, spec, last) %}
    {% set run = highwater._run_command(model_name) %}
    {% if not spec or spec.reads in ["periodically", "changes"] %}
        {{ return(run ~ " --full-refresh") }}
    {% endif %}

    {% set is_filtered = not last or highwater._was_filtered(last) %}
    {% if spec.reads == "snapshots" or highwater._is_hash_diff(spec, is_filtered) %}
        {{ return(run) }}
    {% endif %}
    {{ return(highwater._reconcile_command(model_name)) }}
{% endmacro %}
