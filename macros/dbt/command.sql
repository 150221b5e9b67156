{# What the dbt command asks for. #}
{% macro _command_builds() %} {{ return(flags.WHICH in ["run", "build", "retry"]) }} {% endmacro %}


{# The other commands must work in a session that may only read. #}
{% macro _command_writes() %}
    {{ return(highwater._command_builds() or flags.WHICH == "run-operation") }}
{% endmacro %}


{% macro _command_shows() %} {{ return(flags.WHICH == "show") }} {% endmacro %}


{# Whether a data test is about to run on real rows, and is not just being compiled. #}
{% macro _command_tests() %}
    {{ return(flags.WHICH in ["test", "build", "retry", "show"] and not highwater._is_trial()) }}
{% endmacro %}


{% macro _command_flags() %}
    {{ return({
        "full_refresh": flags.FULL_REFRESH or false,
        "empty": flags.EMPTY or false,
        "introspect": flags.INTROSPECT or false,
    }) }}
{% endmacro %}


{# Under --empty or --sample, the sources show only part of their rows. #}
{% macro _is_trial() %}
    {% if flags.EMPTY %} {{ return(true) }}
    {% elif not highwater._on_dbt_2() %}
        {{ return(invocation_args_dict.get("sample") is not none) }}
    {% endif %}

    {% set variable = env_var("DBT_SAMPLE", "") or env_var("DBT_ENGINE_SAMPLE", "") %}
    {% set has_flag = highwater._command_has(["--sample", "--with-sample"]) %}
    {{ return(has_flag or variable != "" or highwater._shared("sample") == true) }}
{% endmacro %}


{# dbt 2 has no flag for a sample, and when a program runs it the command line is that program's.
   But in a hook, a sampled node's name comes with its filter. #}
{% macro _look_for_sample() %}
    {% if not highwater._on_dbt_2() %} {{ return(none) }} {% endif %}
    {% set nodes = graph.sources.values() | list + graph.nodes.values() | list %}
    {% for node in nodes if node.config.get("event_time") and node.resource_type != "seed" %}
        {% if node.resource_type == "source" %}
            {% set name = builtins.source(node.source_name, node.name) %}
        {% else %}
            {% set name = builtins.ref(node.package_name, node.name, v=node.get("version")) %}
        {% endif %}
        {% set filter = " where " ~ node.config.event_time ~ " >= '" %}
        {{ return(highwater._share("sample", filter in name | string)) }}
    {% endfor %}
{% endmacro %}


{% macro _command_has(options) %}
    {% set words = invocation_args_dict.invocation_command.replace("=", " ").split(" ") %}
    {{ return(options | select("in", words) | list | length > 0) }}
{% endmacro %}


{% macro _run_started_at() %} {{ return(highwater._wall_clock(run_started_at)) }} {% endmacro %}


{# What another dbt command needs to reach the same target. dbt 2 lists a target among its arguments
   even if none was given, so its command line is asked. #}
{% macro _target_flag() %}
    {% set is_given = invocation_args_dict.get("target", none) %}
    {% if highwater._on_dbt_2() %}
        {% set is_given = highwater._command_has(["--target", "-t"]) %}
    {% endif %}
    {{ return(" --target " ~ target.name if is_given else "") }}
{% endmacro %}
