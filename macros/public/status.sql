{% macro status() %}
    {% set tables = highwater.health() %}
    {% if not tables %}
        {% set log = highwater._log_table("load") %}
        {% do print("highwater has logged no loads in " ~ log ~ ". Run `dbt build` first.") %}
        {{ return("") }}
    {% endif %}

    {% set in_need = tables | rejectattr("verdict", "eq", "fine") | list | length %}
    {% set total = highwater._plural(tables | length, "table") %}
    {% do print("Target " ~ target.name ~ ": " ~ total ~ ", " ~ in_need ~ " to attend to") %}

    {% set facts = [
        "reason", "command", "data_as_of", "last_load", "watermark", "lookback",
        "suggested_lookback", "last_reconcile", "next_reconcile", "next_reload",
    ] %}
    {% for table in tables %}
        {% do print("\n" ~ table.model ~ " (" ~ table.relation ~ "): " ~ table.verdict) %}
        {% for fact in facts if table.get(fact, none) %}
            {% set label = (fact | replace("_", " ") ~ " " * 20)[:20] %}
            {% do print("  " ~ label ~ table[fact]) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro health() %} {{ return(highwater._standings() if execute else []) }} {% endmacro %}
