{# Times travel as text with no zone, such as "2024-01-31 11:00:00.250000". Such text sorts in
   order of time, and every version of dbt treats it alike. #}
{% macro _now() %}
    {{ return(highwater._wall_clock(modules.datetime.datetime.now(modules.pytz.utc))) }}
{% endmacro %}


{# What a clock in `zone` shows at a moment, which is a datetime with an offset. #}
{% macro _wall_clock(moment, zone="UTC") %}
    {% set local = moment.astimezone(modules.pytz.timezone(zone)) | string %}
    {{ return(local[:-("+00:00" | length)]) }}
{% endmacro %}


{% macro _utc_to_zone(time, zone) %}
    {% if zone == "UTC" %} {{ return(time) }} {% endif %}
    {% set moment = modules.datetime.datetime.fromisoformat(time[:19] ~ "+00:00") %}
    {{ return(highwater._wall_clock(moment, zone) ~ time[19:]) }}
{% endmacro %}


{# The fraction of a second is carried over as it is, so nanoseconds survive. #}
{% macro _add_seconds(time, seconds) %}
    {% set start = modules.datetime.datetime.fromisoformat(time[:19]) %}
    {{ return((start + modules.datetime.timedelta(seconds=seconds)) ~ time[19:]) }}
{% endmacro %}


{% macro _next_microsecond(time) %}
    {% set moment = modules.datetime.datetime.fromisoformat(time) %}
    {{ return((moment + modules.datetime.timedelta(microseconds=1)) | string) }}
{% endmacro %}


{% macro _seconds_between(earlier, later) %}
    {% set start = modules.datetime.datetime.fromisoformat(earlier[:19]) %}
    {% set end = modules.datetime.datetime.fromisoformat(later[:19]) %}
    {{ return((end - start).total_seconds() | int) }}
{% endmacro %}


{# How many seconds the clocks of `zone` are ahead of UTC when they show this time. #}
{% macro _utc_offset(local_time, zone) %}
    {% set guess = highwater._offset_at(local_time, zone) %}
    {{ return(highwater._offset_at(highwater._add_seconds(local_time, -guess), zone)) }}
{% endmacro %}


{% macro _offset_at(utc_time, zone) %}
    {{ return(highwater._seconds_between(utc_time, highwater._utc_to_zone(utc_time, zone))) }}
{% endmacro %}


{# "3 days" in seconds, or none if the text is no such period. #}
{% macro _period_seconds(period) %}
    {% set units = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800} %}
    {% set match = modules.re.search("^(\\d+) *([a-z]+?)s?$", period | string | trim | lower) %}
    {% if match and match.group(2) in units %}
        {{ return(match.group(1) | int * units[match.group(2)]) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# A user's ISO date or time. One with an offset is moved to `zone`. #}
{% macro _parse_time(value, argument, zone="UTC") %}
    {% set day = "(?P<day>\\d{4}-\\d\\d-\\d\\d)" %}
    {% set clock = "(?P<clock>\\d\\d(?::\\d\\d){0,2})(?P<fraction>\\.\\d{1,6})?\\d*" %}
    {% set offset = "(?P<hours>[+-]\\d\\d):?(?P<minutes>\\d\\d)?" %}
    {% set pattern = "^" ~ day ~ "(?:[T ]" ~ clock ~ " ?(?:" ~ offset ~ ")?)?$" %}
    {% set match = modules.re.search(pattern, value | string | trim | replace("Z", "+00")) %}
    {% set parts = match.groupdict() if match else {} %}

    {% set full_clock = ((parts.clock or "00") ~ ":00:00")[:8] %}
    {% set microseconds = ((parts.fraction or ".") ~ "000000")[:7] %}
    {% set full_offset = (parts.hours or "+00") ~ ":" ~ (parts.minutes or "00") %}
    {% set iso = parts.get("day", "") ~ " " ~ full_clock ~ microseconds ~ full_offset %}

    {% set refusal %}
        highwater refused: {{ argument }} is {{ value }}.
        Give a date or time such as '2024-01-31' or '2024-01-31 11:00:00'.
    {% endset %}
    {% set moment = try_or_compiler_error(
        highwater._one_line(refusal), modules.datetime.datetime.fromisoformat, iso
    ) %}
    {{ return(highwater._wall_clock(moment, zone if parts.hours else "UTC")) }}
{% endmacro %}


{% macro _time_literal(time) -%}
    cast({{ highwater._literal(time) }} as timestamp(6))
{%- endmacro %}
