{# At parse time: attaches the hooks, and keeps what the data tests and `status` must know. That
   travels as a comment in the pre-hook, because dbt's docs would show it if it were in `meta`. #}
{% macro _declare_model(declaration, settings) %}
    {% if highwater._in_unit_test() %} {% do highwater._declare_unit_test() %}
    {% else %}
        {% set json = tojson(declaration) | replace("#", "\\u0023") %}
        {% do config(
            meta={"highwater": declaration.spec.writer},
            pre_hook=highwater._pre_hook_call() ~ "{" ~ "#" ~ json ~ "#" ~ "}",
            post_hook=[
                {"sql": "{{ highwater._after_merge() }}", "transaction": true},
                {"sql": "{{ highwater._after_commit() }}", "transaction": false},
            ],
            **settings
        ) %}
    {% endif %}
{% endmacro %}


{# Ends the load straight after dbt's merge. The model's own post-hooks expect no transaction where
   dbt has none, as `vacuum` does. #}
{% macro _log_before_post_hooks() %}
    {% set hook = {"sql": "{{ highwater._after_merge() }}", "transaction": true} %}
    {% if post_hooks %} {% do post_hooks.insert(0, hook) %} {% endif %}
{% endmacro %}


{% macro _pre_hook_call() %} {{ return("{{ highwater._before_merge() }}") }} {% endmacro %}


{# What _declare_model kept for a node, or {}. #}
{% macro _declaration(node) %}
    {% set call = highwater._pre_hook_call() %}
    {% for sql in highwater._hooks(node, "pre") if sql.startswith(call) %}
        {{ return(fromjson(sql[call | length + 2 : -2])) }}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}


{# The model that a data test is attached to, or none. #}
{% macro _tested_node() %}
    {{ return(graph.nodes.get(model.attached_node or "", none)) }}
{% endmacro %}


{# The names of the columns that the model's contract promises, or none if it has no contract. #}
{% macro _contract_columns() %}
    {% if (config.get("contract") or {}).enforced %}
        {{ return(model.columns | list | map("lower") | list) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# What is wrong with running this model on this dbt, or nothing. #}
{% macro _dbt_problem() %}
    {% set on_schema_change = config.get("on_schema_change") %}
    {% set problem %}
        {% if highwater._on_dbt_2() and target.type != "duckdb" %}
            on dbt 2, highwater runs on DuckDB alone. Use dbt 1.11 or 1.12 with {{ target.type }}.
        {% elif highwater._on_dbt_2() and on_schema_change in ["fail", "sync_all_columns"] %}
            on_schema_change is '{{ on_schema_change }}'. dbt 2 finds changes of type where there
            are none, and would then fail the run or rewrite the columns.
            Set it to 'append_new_columns'.
        {% endif %}
    {% endset %}
    {{ return(problem | trim) }}
{% endmacro %}
