{# dbt 2 has it only once parsing is over. #}
{% macro _model_file() %} {{ return(model.raw_code or "") }} {% endmacro %}


{# The words of the Jinja in the model's file, with no SQL, comments or strings. #}
{% macro _model_jinja() %}
    {% set string = "'(?:[^'\\\\]|\\\\.)*'" ~ '|"(?:[^"\\\\]|\\\\.)*"' %}
    {% set comment = "[{][#].*?[#][}]" %}
    {% set tag = "[{][{%](?:" ~ string ~ "|[^'\"])*?[%}][}]" %}
    {% set tags = [] %}
    {% for found in modules.re.findall("(?s)" ~ comment ~ "|" ~ tag, highwater._model_file()) %}
        {% if found[1] != "#" %} {% do tags.append(found) %} {% endif %}
    {% endfor %}
    {{ return(highwater._searchable(modules.re.sub("(?s)" ~ string, "''", tags | join(" ")))) }}
{% endmacro %}


{# Whether this is the first time that the model's text and its incremental branch can be seen. #}
{% macro _is_first_full_view() %} {{ return(execute == highwater._on_dbt_2()) }} {% endmacro %}


{# Jinja can reach the model's table only through `this`, or through a macro that is not known. #}
{% macro _may_query_own_table() %}
    {% set known = [
        "config", "env_var", "is_incremental", "ref", "source", "var", "and", "if", "not", "or"
    ] %}
    {% set words = highwater._model_jinja().split() %}
    {% for word in words %}
        {% set is_called = words[loop.index:][:1] == ["("] and highwater._is_name(word) %}
        {% set is_ours = words[loop.index0 - 2 : loop.index0] == ["highwater", "."] %}
        {% if word == "this" or (is_called and not is_ours and word not in known) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
