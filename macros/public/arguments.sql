{# Each macro here that ends in `_problem` returns what is wrong with an argument, or blank text. #}
{% macro _call_problem(writer, has_call_block, unknown_arguments) %}
    {% set homes = {
        "lookback": "since_watermark", "timezone": "since_watermark", "unique_key": "config()"
    } %}
    {% set problem %}
        {% if not has_call_block %}
            wrap the SELECT in a call block,
            between `call highwater.{{ writer }}(...)` and `endcall`.
        {% endif %}
        {% for name in unknown_arguments if name != "caller" %}
            {{ writer }} has no argument `{{ name }}`.
            {% if name in homes %} It belongs in {{ homes[name] }}. {% endif %}
        {% endfor %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _deletes_problem(deletes) %}
    {% set problem %}
        {% if deletes not in ["hard", "soft", "keep"] %}
            `deletes` is {{ highwater._given(deletes) }}.
            Say what a row gone from the source becomes:
            deletes='hard' removes it, 'soft' sets _deleted_at, and 'keep' leaves it.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{# The seconds between reconciles or reloads, or none for never. #}
{% macro _period(value) %}
    {{ return(0 if value == "run" else highwater._period_seconds(value)) }}
{% endmacro %}


{% macro _period_problem(argument, value) %}
    {% set problem %}
        {% if value != "never" and highwater._period(value) is none %}
            `{{ argument }}` is {{ highwater._given(value) }}.
            Give a period such as '7 days' or '12 hours', or 'run' or 'never'.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _columns_problem(argument, value, is_required=false) %}
    {% set names = [] if value is none else highwater._as_list(value) %}
    {% set is_list = names is iterable and names is not mapping %}
    {% set has_only_names = is_list and names | select("string") | select | list == names | list %}
    {% set problem %}
        {% if not has_only_names or (is_required and not names) %}
            `{{ argument }}` is {{ highwater._given(value) }}.
            Give a column's name, or a list of names.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _operation_problem(operation) %}
    {% if operation is iterable and operation is not string and operation | length > 1 %}
        {{ return("`operation` takes one column.") }}
    {% endif %}
    {{ return(highwater._columns_problem("operation", operation, is_required=true)) }}
{% endmacro %}


{% macro _unchanged_problem(unchanged) %}
    {% set problem %}
        {% if not (unchanged is none or unchanged is string or unchanged is mapping) %}
            `unchanged` is {{ highwater._given(unchanged) }}.
            Give the text that marks an unchanged value, or a mapping of columns to their markers.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{% macro _derive_problem(follows, deletes, frozen) %}
    {% set is_list = follows is iterable and follows is not string %}
    {% set calls = follows | select("mapping") | selectattr("by") | list if is_list else [] %}
    {% set problem %}
        {% if not is_list or calls | length < follows | length %}
            `follows` takes a list of calls of changes,
            such as follows=[highwater.changes(ref('orders'), 'customer_id')].
        {% elif deletes is none and calls | selectattr("since") | list %}
            an input has `since`, so `deletes` is required. Give 'hard' if rows that leave the input
            should leave this table, or 'keep' if the input purges old rows.
        {% elif deletes not in [none, "hard", "keep"] %}
            `deletes` is {{ highwater._given(deletes) }}. derive takes 'hard' or 'keep'.
        {% elif deletes == "keep" and (frozen is not string or not frozen | trim) %}
            deletes='keep' needs `frozen`, the condition for the output rows that a purge may have
            reached. They are then left as they are. If the input keeps 100 days, add a line such as
            frozen="order_date < current_date - 90"
        {% elif deletes != "keep" and frozen is not none %}
            `frozen` keeps rows that the input has lost, so it needs deletes='keep'.
        {% endif %}
    {% endset %}
    {{ return(problem) }}
{% endmacro %}


{# A watermark's `lookback` in seconds or ids, with that `unit` and its `timezone`, or a refusal. #}
{% macro _lookback(lookback, timezone) %}
    {% set counts_ids = highwater._fits("\\d+", lookback) %}
    {% if counts_ids %} {% set amount = lookback | int %}
    {% else %}
        {% set amount = highwater._period_seconds("1 hour" if lookback is none else lookback) %}
    {% endif %}
    {% if amount is none %}
        {% call highwater._refuse() %}
            `lookback` is {{ highwater._given(lookback) }}. Give seconds, minutes, hours, days or
            weeks, such as '1 hour'; a number of ids, such as 1000; or 0.
        {% endcall %}
    {% endif %}
    {% if timezone != "UTC" %} {% do highwater._check_timezone(timezone) %} {% endif %}

    {# A lookback of 0 has no unit, and suits any column. #}
    {% set unit = "ids" if counts_ids else "seconds" %}
    {{ return({"lookback": amount, "unit": unit if amount else none, "timezone": timezone}) }}
{% endmacro %}


{% macro _check_timezone(timezone) %}
    {% set refusal %}
        highwater refused {{ model.name }}: `timezone` is {{ highwater._given(timezone) }}.
        Give an IANA name, such as 'Europe/Paris'.
    {% endset %}
    {% do try_or_compiler_error(highwater._one_line(refusal), modules.pytz.timezone, timezone) %}
{% endmacro %}
