{# Stops the run. The message, which may be a call block, gives the cause and the way out; the
   model's name is added here. `values` is the part of it that quotes rows, which the health log
   must not keep. #}
{% macro _refuse(message=none, values=none) %}
    {% set message = message or caller() %}
    {% set cause = message | replace(values, "(not kept)") if values else message %}
    {% if execute %}
        {% do highwater._hand_over("refusal", highwater._one_line(cause)) %}
        {% do highwater._take_over("queued") %}
    {% endif %}
    {% do highwater._clean_up() %}

    {% set subject = "highwater refused" %}
    {% if model is defined and model and model.resource_type in ["model", "test", "unit_test"] %}
        {% set subject = subject ~ " " ~ model.name %}
    {% endif %}
    {% set text = subject ~ ": " ~ highwater._one_line(message) %}

    {% if execute and not highwater._on_dbt_2() %}
        {# This kind of error is printed without the stack of macros, which tells a user nothing. #}
        {% do exceptions.raise_database_error(text) %}
    {% else %} {% do exceptions.raise_compiler_error(text) %}
    {% endif %}
{% endmacro %}


{# Reports every problem at once, from a list or a call block. Empty ones are no problems. #}
{% macro _refuse_any(problems=none) %}
    {% set text = (problems or [caller()]) | select | join("\n") | trim %}
    {% if text %} {% do highwater._refuse(text) %} {% endif %}
{% endmacro %}


{# Notes a statement to run when the load ends or is refused. The last one noted runs first. #}
{% macro _clean_up_later(statement) %}
    {% set earlier = highwater._handed_over("clean-up") or [] %}
    {% do highwater._hand_over("clean-up", [statement] + earlier) %}
{% endmacro %}


{% macro _clean_up() %}
    {% set statements = highwater._take_over("clean-up") %}
    {% if statements %} {% do highwater._run_soon(statements | join(";\n")) %} {% endif %}
    {% do highwater._send_queued() %}
{% endmacro %}


{# With --warn-error this fails the run, so a load warns only once it has committed. #}
{% macro _warn(message) %}
    {% do exceptions.warn("highwater warning: " ~ highwater._one_line(message)) %}
{% endmacro %}
