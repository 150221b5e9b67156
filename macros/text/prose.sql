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
