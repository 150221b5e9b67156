{# A failed load is rolled back, and cannot log itself. So it is recorded when the dbt command ends,
   along with what each matches_source found. `results` are dbt's. #}
{% macro _record_health(results) %}
    {% set events = [] %}
    {% for result in results %}
        {% set id = result.node.unique_id %}
        {% set node = graph.nodes[id] if id in graph.nodes else none %}
        {% set finding = highwater._take_over("finding", id) %}
        {% if finding %}
            {% do events.append(dict(finding, node=graph.nodes[node.attached_node], test=id)) %}
        {% elif result.status == "error" and node and highwater._declaration(node) %}
            {# An error's own text may quote a row, so only a refusal's is kept, without values. #}
            {% do events.append({
                "node": node,
                "test": none,
                "recorded_at": highwater._now(),
                "outcome": "refused" if "highwater refused" in (result.message or "") else "failed",
                "detail": highwater._take_over("refusal", id),
            }) %}
        {% endif %}
    {% endfor %}

    {% if not events or highwater._is_trial() %} {{ return(none) }} {% endif %}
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
