{% macro _new_load(running) %}
    {% set load = highwater._load_state(model.config.meta.highwater, highwater._model_name(model), this, config.get('unique_key'), running) %}
    {% do highwater._check_config(load) %}
    {% set load.options, load.trial = highwater._run_options(), highwater._is_trial() %}

    {% set existing = adapter.get_relation(this.database, this.schema, this.identifier) %}
    {% if existing is not none and existing.is_table %}
        {% if should_full_refresh() %}
            {% do highwater._check_full_refresh(load) %}
            {% set load.replaced = this %}
        {% else %}
            {% set load.target = this %}
        {% endif %}
    {% endif %}
    {{ return(load) }}
{% endmacro %}


{% macro _is_running() %}
    {{ return(flags.WHICH in ['run', 'build', 'retry']) }}
{% endmacro %}


{% macro _is_trial() %}
    {{ return(flags.EMPTY or invocation_args_dict.get('sample') is not none) }}
{% endmacro %}
