{# A message that was written over several lines, on one. #}
{% macro _one_line(text) %}
    {{ return(text.split("\n") | map("trim") | select | join(" ")) }}
{% endmacro %}


{# 1234567 as 1,234,567. #}
{% macro _thousands(count) %}
    {% if count < 1000 %} {{ return(count | string) }} {% endif %}
    {% set last_three = (count | string)[-3:] %}
    {{ return(highwater._thousands(count // 1000) ~ "," ~ last_three) }}
{% endmacro %}


{% macro _plural(count, noun) %}
    {% if count == 1 %} {{ return("1 " ~ noun) }} {% endif %}
    {{ return(highwater._thousands(count) ~ " " ~ noun ~ "s") }}
{% endmacro %}


{# A user's argument, as a message quotes it. #}
{% macro _given(value) %}
    {% if value is none %} {{ return("missing") }} {% endif %} {{ return(tojson(value)) }}
{% endmacro %}


{# A lookback, as a user would write it, that is longer than this lateness. #}
{% macro _lookback_for(lateness, watermark_type) %}
    {% if watermark_type == "id" %} {{ return((lateness + 1) | string) }}
    {% elif lateness < 3600 %} {% set unit, seconds = "minute", 60 %}
    {% elif lateness < 2 * 86400 %} {% set unit, seconds = "hour", 3600 %}
    {% else %} {% set unit, seconds = "day", 86400 %}
    {% endif %}
    {% set period = highwater._plural(lateness // seconds + 1, unit) | replace(",", "") %}
    {{ return("'" ~ period ~ "'") }}
{% endmacro %}


{# Seconds as a period that a user could write, such as "26 hours". #}
{% macro _exact_period(seconds) %}
    {% for unit, size in [("day", 86400), ("hour", 3600), ("minute", 60)] %}
        {% if seconds and seconds % size == 0 %}
            {{ return(highwater._plural(seconds // size, unit)) }}
        {% endif %}
    {% endfor %}
    {{ return(highwater._plural(seconds, "second")) }}
{% endmacro %}


{# Seconds in the largest unit that there are at least two of, rounded down. #}
{% macro _rough_period(seconds) %}
    {% for size in [86400, 3600, 60] if seconds >= 2 * size %}
        {{ return(highwater._exact_period(seconds - seconds % size)) }}
    {% endfor %}
    {{ return(highwater._exact_period(seconds)) }}
{% endmacro %}
