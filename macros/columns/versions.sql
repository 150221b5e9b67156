{# The columns that a history table has beside the model's own, with their types. #}
{% macro _history_bookkeeping() %}
    {{ return({"checksum": "varchar", "from_ts": "timestamp(6)", "until_ts": "timestamp(6)"}) }}
{% endmacro %}


{% macro _is_history(columns) %}
    {% set names = highwater._history_bookkeeping() | list %}
    {{ return(highwater._named(columns, names) | length == names | length) }}
{% endmacro %}


{# The condition for the versions that held at a time. #}
{% macro _valid_at(time) -%}
    {%- set moment = highwater._time_literal(time) -%}
    from_ts <= {{ moment }} and (until_ts is null or until_ts > {{ moment }})
{%- endmacro %}


{# The times at which a history table's first version opened and it last changed, or none. #}
{% macro _history_span(relation, prelude="") %}
    {% set query %}
        {{ prelude }}
        select min(from_ts) as earliest, max(coalesce(until_ts, from_ts)) as latest
        from {{ relation }}
    {% endset %}
    {% set span = highwater._query(query)[0] %}
    {% if span.earliest is none %} {{ return(none) }} {% endif %}
    {{ return({"earliest": span.earliest | string, "latest": span.latest | string}) }}
{% endmacro %}
