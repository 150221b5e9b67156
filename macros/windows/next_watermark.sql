{# The watermark that this load leaves: its `value`, and whether it `is_checked` against the source.
   A history's is the time of its latest snapshot. `rows` are all that the load has read. #}
{% macro _settle_watermark(load, rows, greatest) %}
    {% set run, state, stamp, snapshot = load.run, load.state, load.stamp, load.plan.snapshot %}
    {% if run.is_trial or not (stamp or snapshot) %}
        {{ return({"value": none, "is_checked": false}) }}
    {% elif snapshot %}
        {% set latest = snapshot.latest if snapshot.is_replay else snapshot.time %}
        {{ return({"value": latest, "is_checked": false}) }}
    {% endif %}

    {% set watermark = highwater._next_watermark(
        state.watermark, load.plan.reads, stamp, rows, greatest
    ) %}
    {% if watermark is none %} {{ return({"value": none, "is_checked": false}) }}
    {% elif watermark == state.watermark and stamp.sql == state.stamp.sql %}
        {{ return({"value": watermark, "is_checked": state.is_stamp_checked}) }}
    {% elif state.is_stamp_checked and load.is_row_by_row %}
        {% if highwater._passes_window_column(load.select, stamp) %}
            {{ return({"value": watermark, "is_checked": true}) }}
        {% endif %}
    {% endif %}

    {% set verdict = highwater._judge_watermark(run, load.select, stamp, watermark) %}
    {% if verdict == "ahead" %}
        {% do highwater._refuse_ahead(load.select.window, stamp, watermark) %}
    {% endif %}
    {{ return({"value": watermark, "is_checked": verdict == "reached"}) }}
{% endmacro %}


{# A whole read starts the watermark afresh. `reads` is as in a plan. #}
{% macro _next_watermark(before, reads, stamp, rows, greatest) %}
    {% if reads == "range" or reads == "nothing" %} {{ return(before) }}
    {% elif reads == "everything" or before is none %}
        {{ return(highwater._greatest_sound_id(stamp, rows, greatest)) }}
    {% elif greatest is none or not highwater._is_later(stamp, greatest, before) %}
        {{ return(before) }}
    {% endif %}
    {{ return(highwater._greatest_sound_id(stamp, rows, greatest, before)) }}
{% endmacro %}
