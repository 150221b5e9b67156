{# The SQL that takes the place of a call of since_watermark, and its description for the line. #}
{% macro _watermark_window(run, state, plan, call) %}
    {% set value = highwater._window_value(call) %}
    {% if plan.reads == "range" %}
        {{ return(highwater._backfill_window(run.options.backfill, state.stamp, value)) }}
    {% elif plan.reads != "window" or state.watermark is none %} {{ return({"sql": "true"}) }}
    {% endif %}

    {% set start = highwater._window_start(state.stamp, state.watermark, call.lookback) %}
    {{ return({
        "sql": highwater._past(state.stamp, value, start),
        "description": call.column ~ " > " ~ start,
    }) }}
{% endmacro %}


{% macro _window_value(call) %}
    {% if highwater._is_name(highwater._unqualified(call.column)) %}
        {{ return(call.column) }}
    {% endif %}
    {{ return("(" ~ call.column ~ ")") }}
{% endmacro %}


{% macro _backfill_window(backfill, stamp, value) %}
    {% if backfill.counts_ids %} {% set start, end = backfill.start, backfill.end %}
    {% else %}
        {% set start = highwater._parse_time(backfill.start, "from", stamp.zone) %}
        {% set end = highwater._parse_time(backfill.end, "until", stamp.zone) %}
    {% endif %}

    {% set type = "timestamp" if stamp.type == "date" else stamp.type %}
    {% set predicate %}
        ({{ value }} >= {{ highwater._stamp_literal(type, start) }}
            and {{ value }} < {{ highwater._stamp_literal(type, end) }})
    {% endset %}
    {{ return({"sql": highwater._one_line(predicate), "description": start ~ " until " ~ end}) }}
{% endmacro %}


{# The condition for a stamp, `value` or the model's own, to be in the next window. #}
{% macro _is_in_window(state, window, value=none) %}
    {% set lookback = window.shortest_lookback %}
    {% set start = highwater._window_start(state.stamp, state.watermark, lookback) %}
    {{ return(highwater._past(state.stamp, value or state.stamp.sql, start)) }}
{% endmacro %}
