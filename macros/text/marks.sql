{# A window macro cannot write its SQL while dbt compiles the model, because the log is read later,
   under the lock. It leaves a mark in the SELECT instead: its arguments as JSON, between two
   NULs. #}
{% macro _mark(call) %} {{ return("\x00" ~ tojson(call) ~ "\x00") }} {% endmacro %}


{# The calls that a SELECT's marks stand for, in order. #}
{% macro _marked_calls(text) %}
    {% set calls = [] %}
    {% for part in text.split("\x00") %}
        {% if loop.index is even %} {% do calls.append(fromjson(part)) %} {% endif %}
    {% endfor %}
    {{ return(calls) }}
{% endmacro %}


{# The SELECT with one of `fillings` in the place of each mark. #}
{% macro _fill_marks(text, fillings) %}
    {% set parts = [] %}
    {% for part in text.split("\x00") %}
        {% if loop.index is even %} {% do parts.append(fillings[loop.index0 // 2] | trim) %}
        {% else %} {% do parts.append(part) %}
        {% endif %}
    {% endfor %}
    {{ return(parts | join("") | trim) }}
{% endmacro %}


{# The fillings that let every row through a SELECT's watermarks. #}
{% macro _wide_open(text) %}
    {{ return(["true"] * highwater._marked_calls(text) | length) }}
{% endmacro %}


{# The SELECT with every window wide open. It is for reading, and needs no query. #}
{% macro _without_marks(text) %}
    {% set fillings = [] %}
    {% for call in highwater._marked_calls(text) %}
        {% if call.window == "files" %}
            {% do fillings.append("(select * from " ~ highwater._literal(call.glob) ~ ")") %}
        {% else %} {% do fillings.append("true") %}
        {% endif %}
    {% endfor %}
    {{ return(highwater._fill_marks(text, fillings)) }}
{% endmacro %}
