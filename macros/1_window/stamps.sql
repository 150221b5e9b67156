{# A stamp is the value that a watermark follows: a time, a date or an id. Watermarks travel as
   text, which is exact in every type. Zoned ones are in UTC. #}

{% macro _stamp(sql, type, window) %}
    {% set kind = highwater._kind(type) %}
    {% set types = {'integer': 'id', 'decimal': 'id', 'date': 'date', 'timestamp': 'timestamp', 'timestamptz': 'timestamptz'} %}
    {{ return({
        'sql': sql,
        'kind': kind,
        'sql_type': type,
        'type': 'timestamp_ns' if type | lower == 'timestamp_ns' else types.get(kind),
        'zone': 'UTC' if kind == 'timestamptz' else window.timezone,
    }) }}
{% endmacro %}


{% macro _stamp_literal(stamp, value) %}
    {% if stamp.type == 'id' and (value | int) | abs < 2 ** 63 %}
        {{ return(value | string) }}
    {% elif stamp.type == 'timestamptz' %}
        {{ return("cast('" ~ value ~ "+00:00' as " ~ highwater._engine('storable', 'timestamp with time zone') ~ ')') }}
    {% endif %}
    {% set types = {'id': 'decimal(38, 0)', 'timestamp': 'timestamp(6)'} %}
    {{ return("cast('" ~ value ~ "' as " ~ types.get(stamp.type, stamp.type) ~ ')') }}
{% endmacro %}


{% macro _stamp_text(stamp, value) %}
    {{ return(highwater._canonical('floor(' ~ value ~ ')' if stamp.kind == 'decimal' else value, stamp)) }}
{% endmacro %}


{# A UTC time as a value of the stamp's type. #}
{% macro _in_zone(stamp, time) %}
    {% set local = modules.pytz.utc.localize(time).astimezone(modules.pytz.timezone(stamp.zone)).replace(tzinfo=none) %}
    {{ return(local.date() if stamp.type == 'date' else local) }}
{% endmacro %}


{# Whether a stamp may become the watermark: not in the future, and not a placeholder such as year 1. #}
{% macro _believable(stamp, now) %}
    {% if stamp.type == 'id' %}
        {{ return('true') }}
    {% endif %}
    {{ return(
        stamp.sql ~ ' between ' ~ highwater._stamp_literal(stamp, '1700-01-01' ~ ('' if stamp.type == 'date' else ' 00:00:00'))
        ~ ' and ' ~ highwater._stamp_literal(stamp, highwater._in_zone(stamp, now))
    ) }}
{% endmacro %}


{# The window holds the stamps greater than this. #}
{% macro _window_start(stamp, watermark, window) %}
    {% if stamp.type == 'id' %}
        {{ return(watermark | int - window.lookback) }}
    {% endif %}

    {% set timedelta = modules.datetime.timedelta %}
    {% set mark = modules.datetime.datetime.fromisoformat(watermark[:19]) %}
    {% set start = mark - timedelta(seconds=window.lookback) %}
    {% if stamp.type == 'date' %}
        {# A date stands for any time of its day, so the day that the window starts in is read whole. #}
        {{ return(start.date() - timedelta(days=1)) }}
    {% elif stamp.zone != 'UTC' %}
        {% set start = start - highwater._clock_change(stamp.zone, start, mark) %}
    {% endif %}
    {{ return(start ~ watermark[19:]) }}
{% endmacro %}


{# Near a change of the clocks, local stamps repeat or skip by this much. #}
{% macro _clock_change(zone, start, end) %}
    {% set zone, margin = modules.pytz.timezone(zone), modules.datetime.timedelta(hours=2) %}
    {{ return((zone.localize(start - margin).utcoffset() - zone.localize(end + margin).utcoffset()) | abs) }}
{% endmacro %}


{# How far `earlier` lies before `later`, in whole seconds or ids. #}
{% macro _stamp_distance(stamp, earlier, later) %}
    {% if stamp.type == 'id' %}
        {{ return(later | int - earlier | int) }}
    {% endif %}
    {% set parse = modules.datetime.datetime.fromisoformat %}
    {{ return((parse(later[:19]) - parse(earlier[:19])).total_seconds() | int) }}
{% endmacro %}


{# The window's predicate. A row with no stamp is always in it. #}
{% macro _past(stamp, value, bound) %}
    {{ return('(' ~ value ~ ' > ' ~ highwater._stamp_literal(stamp, bound) ~ ' or ' ~ value ~ ' is null)') }}
{% endmacro %}
