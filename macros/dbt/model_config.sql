{# At parse time: keeps what the data tests and `status` must know, and attaches the hooks. #}
{% macro _declare_model(declaration, settings) %}
    {% if highwater._in_unit_test() %} {% do highwater._declare_unit_test() %}
    {% else %}
        {% do config(
            meta={"highwater": declaration},
            pre_hook="{{ highwater._before_merge() }}",
            post_hook=[
                {"sql": "{{ highwater._after_merge() }}", "transaction": true},
                {"sql": "{{ highwater._after_commit() }}", "transaction": false},
            ],
            **settings
        ) %}
    {% endif %}
{% endmacro %}


{# What _declare_model kept for a node, or {}. dbt 2 leaves out the values that are none. #}
{% macro _declaration(node) %}
    {{ return((node.config.get("meta") or {}).get("highwater") or {}) }}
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


{# Whether a hook of the user's may change the model's rows, which highwater would not see. A macro
   that is given the table may, unless its name tells of other upkeep. #}
{% macro _has_writing_hook() %}
    {% set hooks = [] %}
    {% for name in ["pre-hook", "post-hook", "pre_hook", "post_hook"] %}
        {% do hooks.append(model.config.get(name) | string | lower | replace("\\n", " ")) %}
    {% endfor %}
    {% set text = hooks | join(" ") %}

    {% set write = "(?:update|delete\\s+from|into|truncate(?:\\s+table)?)" %}
    {% if modules.re.search(write ~ "\\s+[{][{]\\s*this\\b", text) %} {{ return(true) }} {% endif %}
    {% set upkeep = ".*(?:grant|index|key|constraint|comment|analy|vacuum|optimi|log).*" %}
    {% for call in modules.re.findall("\\w+[(][^(){}]*\\bthis\\b", text) %}
        {% if not highwater._fits(upkeep, call.split("(")[0]) %} {{ return(true) }} {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
