{# Returns a row for each key that differs, with its `_status`. 'deleted' alone is only a
   warning. #}
{% test matches_source(model, source=none, live=false) %}
    {{ config(error_if="> 0 and count(case when _status <> 'deleted' then 1 end) > 0") }}
    {% if source is none %}
        {% do highwater._refuse(
            "matches_source needs the argument `source`, such as source: ref('stg_orders')."
        ) %}
    {% endif %}
    {{ highwater._matches_source_sql(model, source, live) }}
{% endtest %}


{# Returns one row, with the verdict and its reason, if the model is failing or stale. #}
{% test healthy(model, max_age=none) %}
    {% if highwater._period_seconds(max_age) is none %}
        {% call highwater._refuse() %}
            `max_age` is {{ highwater._given(max_age) }}.
            Give healthy a period, such as max_age: 26 hours.
        {% endcall %}
    {% endif %}
    {# `status` and the report find the limit here. #}
    {{ config(meta={"highwater_max_age": max_age}) }}
    {{ highwater._healthy_sql(highwater._period_seconds(max_age)) }}
{% endtest %}


{# Returns a row for each version that overlaps an earlier one, and each range that a mirror
   lacks. #}
{% test valid_history(model, key=none) %}
    {% if execute %} {{ highwater._history_faults(model, key) }}
    {% else %} select * from {{ model }}
    {% endif %}
{% endtest %}
