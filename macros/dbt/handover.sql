{# dbt compiles a model, and runs each of its hooks, in separate calls that take no arguments.
   What one must tell the next waits in `graph`, the only dict that all of them can reach. #}
{% macro _hand_over(name, value) %}
    {% do graph.update({highwater._handover_key(name): value}) %}
{% endmacro %}


{% macro _handed_over(name) %}
    {{ return(graph.get(highwater._handover_key(name), none)) }}
{% endmacro %}


{# Returns what was handed over, and forgets it. `node_id` is for what another node left. #}
{% macro _take_over(name, node_id=none) %}
    {% set key = highwater._handover_key(name, node_id) %}
    {% if key in graph %} {{ return(graph.pop(key)) }} {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _handover_key(name, node_id=none) %}
    {% set own_id = model.unique_id if model is defined and model else "operation" %}
    {{ return("highwater " ~ name ~ " of " ~ (node_id or own_id)) }}
{% endmacro %}


{# Runs a statement while no other thread runs one this way. Jinja cannot sleep, so a thread waits
   by querying. After a while it takes the holder for dead. #}
{% macro _run_in_turn(sql) %}
    {% for attempt in range(2000) %}
        {% if graph.setdefault("highwater turn", thread_id) == thread_id %} {% break %} {% endif %}
        {% do adapter.execute("select 1") %}
    {% endfor %}
    {% do adapter.execute(sql) %}
    {% do graph.pop("highwater turn", none) %}
{% endmacro %}


{# What all nodes of this invocation share. A program may run dbt again with the same `graph`. #}
{% macro _share(name, value) %}
    {% do graph.update({"highwater " ~ name ~ " in " ~ invocation_id: value}) %}
{% endmacro %}


{% macro _shared(name) %}
    {{ return(graph.get("highwater " ~ name ~ " in " ~ invocation_id, none)) }}
{% endmacro %}
