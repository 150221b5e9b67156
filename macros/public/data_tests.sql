{# Returns a row for each key that differs, with its `_status`. 'deleted' alone is only a
   warning. #}
{% test matches_source(model, source=none, live=false) %}
    {{ config(error_if="> 0 and count(case when _status <> 'deleted' then 1 end) > 0") }}
    {% if source is none %}
        {% do highwater._refuse(
            "matches_source needs the argument `source`, such as source: ref('stg_orders')."
        ) %}
    {% endif %}

    {% set differences = none %}
    {% if execute and highwater._command_tests() %}
        {% set differences = highwater._differences(highwater._comparison(model, source), live) %}
    {% endif %}
    {% if differences %} {{ differences }}
    {% else %}
        -- highwater compares checksums first, and lists keys only if they differ.
        select cast(null as varchar) as _status where false
    {% endif %}
{% endtest %}


{# Returns a row for each version that overlaps an earlier one, and each range that a mirror
   lacks. #}
{% test valid_history(model, key=none) %}
    {% if execute %} {{ highwater._history_faults(model, key) }}
    {% else %} select * from {{ model }}
    {% endif %}
{% endtest %}
