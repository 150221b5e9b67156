{# A failed load is rolled back, and cannot log itself. So it is recorded when the dbt command ends,
   along with what each matches_source found. `results` are dbt's. #}
{% macro _record_health(results) %}
    {% set events = [] %}
    {% for result in results %}
        {% set id = result.node.unique_id %}
        {% set finding = highwater._take_over("finding", id) %}
        {% if finding %}
            {% set tested = graph.nodes[graph.nodes[id].attached_node] %}
            {% do events.append(dict(finding, node=tested, test=id)) %}
        {% elif result.status == "error" and id in graph.nodes %}
            {% do events.append(highwater._failure_event(graph.nodes[id], result.message)) %}
        {% endif %}
    {% endfor %}

    {% set events = events | select | list %}
    {% if events and not highwater._is_trial() %}
        {% do highwater._write_health(events) %}
    {% endif %}
{% endmacro %}


{# An error's own text may quote a row, so only a refusal's is kept, without the values in it. #}
{% macro _failure_event(node, message) %}
    {% if not highwater._declaration(node) %} {{ return(none) }} {% endif %}
    {{ return({
        "node": node,
        "test": none,
        "recorded_at": highwater._now(),
        "outcome": "refused" if "highwater refused" in (message or "") else "failed",
        "detail": highwater._take_over("refusal", node.unique_id),
    }) }}
{% endmacro %}


{% macro _write_health(events) %}
    {% set log = highwater._log_table("health") %}
    {% if not (highwater._exists(log) and highwater._engine("may_insert", log)) %}
        {{ return(none) }}
    {% endif %}

    {% set insert %}
        insert into {{ log }} (model, relation, invocation_id, recorded_at, outcome, test, detail)
        values
            {%- for event in events %}
                (
                    {{ highwater._literal(highwater._model_name(event.node)) }},
                    {{ highwater._literal(highwater._node_logged_name(event.node)) }},
                    {{ highwater._literal(invocation_id) }},
                    {{ highwater._time_literal(event.recorded_at) }},
                    {{ highwater._literal(event.outcome) }},
                    {{ highwater._literal(event.test) }},
                    {{ highwater._literal(event.detail) }}
                ){{ "," if not loop.last }}
            {%- endfor %}
    {% endset %}
    {% do highwater._run(insert) %}
    {% do highwater._commit() %}
{% endmacro %}
