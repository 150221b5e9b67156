{# The watermark that this load leaves: its `value`, and whether it `is_checked` against the source.
   A history's is the time of its latest snapshot. #}
{% macro _settle_watermark(load, greatest) %}
    {% set run, state, stamp, snapshot = load.run, load.state, load.stamp, load.plan.snapshot %}
    {% if run.is_trial or not (stamp or snapshot) %}
        {{ return({"value": none, "is_checked": false}) }}
    {% elif snapshot %}
        {% set latest = snapshot.latest if snapshot.is_replay else snapshot.time %}
        {{ return({"value": latest, "is_checked": false}) }}
    {% endif %}

    {% set watermark = highwater._next_watermark(state, load.plan, stamp, greatest) %}
    {% if watermark is none %} {{ return({"value": none, "is_checked": false}) }}
    {% elif watermark == state.watermark and stamp.sql == state.stamp.sql %}
        {{ return({"value": watermark, "is_checked": state.is_stamp_checked}) }}
    {% endif %}

    {% set verdict = highwater._judge_watermark(run, load.select, stamp, watermark) %}
    {% if verdict == "ahead" %}
        {% do highwater._refuse_ahead(load.select.window, stamp, watermark) %}
    {% endif %}
    {{ return({"value": watermark, "is_checked": verdict == "reached"}) }}
{% endmacro %}


{# A whole read starts the watermark afresh, so a stray id stops counting once its row is gone. #}
{% macro _next_watermark(state, plan, stamp, greatest) %}
    {% if plan.reads == "everything" or state.watermark is none %}
        {{ return(none if plan.reads == "range" else greatest) }}
    {% elif plan.reads == "window" and greatest is not none %}
        {% set is_later = highwater._is_later(stamp, greatest, state.watermark) %}
        {{ return(greatest if is_later else state.watermark) }}
    {% endif %}
    {{ return(state.watermark) }}
{% endmacro %}
