{# A column that the SELECT fills with this run's own time or id would make every row differ in
   every run. One that an earlier model stamped in this run is ordinary data. #}
{% macro _check_run_stamps(load, changes) %}
    {% set shape = load.shape %}
    {% set suspects = highwater._without(shape.compared, shape.key + shape.order)
        | selectattr("kind", "in", ["text", "timestamp", "timestamptz"]) | list %}
    {% if not suspects %} {{ return(none) }} {% endif %}

    {% set query %}
        select
            {%- for column in suspects %}
            count({{ column.quoted }}) = count(*)
                and min({{ column.quoted }}) = max({{ column.quoted }})
                and ({{ highwater._is_of_this_run(load, column) }})
                as holds_run_{{ loop.index }}{{ "," if not loop.last }}
            {%- endfor %}
        from {{ changes }}
        where _hw_action in ('insert', 'update')
    {% endset %}
    {% set flagged = highwater._flagged(suspects, highwater._query(query)[0], "holds_run_") %}
    {% set found = flagged | map(attribute="name") | list %}

    {% if found %}
        {% call highwater._refuse() %}
            {{ found | join(", ") }} holds the time or id of this run, so every run would rewrite
            every row that it reads. To store it without comparing it, give the writer
            ignore={{ load.spec.ignore + found }}.
        {% endcall %}
    {% endif %}
{% endmacro %}


{% macro _is_of_this_run(load, column) %}
    {% set value = "min(" ~ column.quoted ~ ")" %}
    {% set condition %}
        false
        {% for text in [invocation_id, load.run.invoked_at[:19]] if text in load.reading.sql %}
            or {{ highwater._engine("text", value, column.kind) }} like '{{ text }}%'
        {% endfor %}
        {% if column.kind != "text" and load.run.has_transaction %}
            {# A transaction has one time. #}
            or {{ value }} in (current_timestamp, localtimestamp)
            or {{ value }} = current_timestamp at time zone 'UTC'
        {% elif column.kind != "text" %}
            or {{ value }}
                between {{ highwater._stamp_literal(column.kind, load.run.started_at) }}
                and {{ highwater._stamp_literal(column.kind, highwater._now()) }}
        {% endif %}
    {% endset %}
    {{ return(condition) }}
{% endmacro %}
