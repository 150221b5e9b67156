{# The query that dbt runs for the `healthy` test. `max_age` is in seconds. #}
{% macro _healthy_sql(max_age) %}
    {% set judged = {"verdict": "fine", "reason": none, "command": none} %}
    {% if execute and highwater._command_tests() %}
        {% set node = highwater._tested_node() %}
        {% if not (node and highwater._declaration(node)) %}
            {% call highwater._refuse() %}
                healthy reads highwater's logs, so put it on a model that calls a highwater writer.
            {% endcall %}
        {% endif %}

        {% set table = highwater._known_table(node, max_age) %}
        {% set judged = highwater._verdict(table, highwater._now()) %}
        {% if judged.verdict in ["failing", "stale"] %}
            {% set heading = "highwater: " ~ table.model ~ " is " ~ judged.verdict ~ ". " %}
            {% do log(heading ~ judged.reason ~ "\n  To mend it: " ~ judged.command, info=true) %}
        {% endif %}
    {% endif %}
    -- When this test runs, highwater reads the model's verdict from its logs, and puts it here.
    select *
    from
        (
            select
                cast({{ highwater._literal(judged.verdict) }} as varchar) as verdict,
                cast({{ highwater._literal(judged.reason) }} as varchar) as reason,
                cast({{ highwater._literal(judged.command) }} as varchar) as command
        ) as judged
    where verdict in ('failing', 'stale')
{% endmacro %}
