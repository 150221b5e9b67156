{# The reason to read everything if the SELECT calls a function such as now(), or none. #}
{% macro _changing_function(logic, output_columns) %}
    {% set changing = [
        "current_timestamp", "localtimestamp", "current_time", "localtime", "'now'", "now (",
        "get_current_timestamp (", "transaction_timestamp (", "statement_timestamp (",
        "clock_timestamp (", "current_localtimestamp (", "random (", "rand (", "uuid (",
        "uuidv4 (", "uuidv7 (", "gen_random_uuid (", "nextval (", "getvariable (",
        "current_setting (",
    ] %}
    {% for word in highwater._used_words(logic.outline, changing, output_columns) %}
        {{ return("as its SELECT uses " ~ word | replace(" (", "()")) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The session's date, if the SELECT depends on it. #}
{% macro _date_used(state, logic) %}
    {% set daily = ["current_date", "today (", "age (", "'today'", "'yesterday'", "'tomorrow'"] %}
    {% if not highwater._used_words(logic.outline, daily, state.columns) %}
        {{ return(none) }}
    {% endif %}
    {{ return(highwater._query("select cast(current_date as varchar) as today")[0].today) }}
{% endmacro %}


{# Those of `words` that the outline has, other than in a column that nothing reads. #}
{% macro _used_words(outline, words, output_columns) %}
    {% set text = highwater._outline_text(outline) %}
    {% set found = [] %}
    {% for word in words if " " ~ word ~ " " in text %} {% do found.append(word) %} {% endfor %}
    {% if not (found and output_columns) or " union " in text %} {{ return(found) }} {% endif %}

    {% set output = highwater._lower_names(output_columns) %}
    {% set unread = [] %}
    {% for part in outline if part.before == "as" and part.clause == "select" %}
        {% set name = highwater._unquoted(part.word) %}
        {% if name not in output and (text | replace('"', "")).count(" " ~ name ~ " ") == 1 %}
            {% do unread.append(name) %}
        {% endif %}
    {% endfor %}
    {{ return(highwater._used_words(highwater._without_columns(outline, unread), found, [])) }}
{% endmacro %}
