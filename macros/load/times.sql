{# '3 days' in seconds, or none if it is no such period. #}
{% macro _seconds(period) %}
    {% set units = {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800} %}
    {% set match = modules.re.fullmatch('(\\d+) *(' ~ units | join('|') ~ ')s?', period | string | trim | lower) %}
    {{ return(match.group(1) | int * units[match.group(2)] if match else none) }}
{% endmacro %}


{# A user's ISO date or time as a zone-less datetime. One with an offset is moved to `zone`. #}
{% macro _parse_time(value, what, zone='UTC') %}
    {% set message = 'highwater refused: ' ~ what ~ ' is ' ~ value ~ ". Give a date or time such as '2024-01-31' or '2024-01-31 11:00:00'." %}
    {% set text = value | string | trim | replace('Z', '+00:00') %}
    {% set time = try_or_compiler_error(message, modules.datetime.datetime.fromisoformat, text if '-' in text else '') %}
    {{ return(time.astimezone(modules.pytz.timezone(zone)).replace(tzinfo=none) if time.tzinfo else time) }}
{% endmacro %}


{% macro _time_literal(time) %}
    {{ return('cast(' ~ highwater._literal(time) ~ ' as timestamp(6))') }}
{% endmacro %}


{# The zone-less UTC wall clock. #}
{% macro _now() %}
    {{ return(modules.datetime.datetime.now(modules.pytz.utc).replace(tzinfo=none)) }}
{% endmacro %}
