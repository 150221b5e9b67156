{% macro since_watermark(column, lookback=none, timezone='UTC', selected_as=none) %}
    {% set load = highwater._current_load('since_watermark') %}
    {% if load.probing %}
        {% do load.windows.append(highwater._window_arguments(column, lookback, timezone, selected_as)) %}
        {{ return("'window' = 'window'") }}
    {% elif load.idle or (load.whole and not load.verifying) %}
        {{ return('true') }}
    {% elif not load.window or [column, lookback, timezone] not in load.window.calls %}
        {% do highwater._refuse(
            "since_watermark was not called like this when dbt parsed the model. Call is_incremental() inside the call block, "
            ~ "and let neither the filter nor its arguments depend on a query."
        ) %}
    {% endif %}

    {% set value = column if modules.re.fullmatch('[\\w."]+', column) else '(' ~ column ~ ')' %}
    {% if load.verifying %}
        {{ return(highwater._reaches_watermark(load, value)) }}
    {% elif load.mode == 'backfill' %}
        {{ return(highwater._backfill_predicate(load, value)) }}
    {% elif load.watermark is none %}
        {{ return('true') }}
    {% endif %}

    {% set bound = highwater._window_start(load.stamp, load.watermark, load.window) %}
    {% set load.window_text = column ~ ' > ' ~ bound %}
    {{ return(highwater._past(load.stamp, value, bound)) }}
{% endmacro %}


{# `unit` is none for a lookback of 0, which suits any column. #}
{% macro _window_arguments(column, lookback, timezone, selected_as) %}
    {% set problems = [] %}
    {% set ids = modules.re.fullmatch('\\d+', lookback | string) %}
    {% set amount = lookback | int if ids else highwater._seconds('1 hour' if lookback is none else lookback) %}

    {% if column is not string or not column | trim %}
        {% do problems.append("since_watermark needs a column's name or an expression, such as since_watermark('updated_at').") %}
    {% endif %}
    {% if amount is none %}
        {% do problems.append(
            "`lookback` is " ~ tojson(lookback) ~ ". Give seconds, minutes, hours, days or weeks, such as '1 hour'; "
            ~ "a number of ids, such as 1000; or 0."
        ) %}
    {% endif %}
    {% if timezone != 'UTC' and timezone not in modules.pytz.all_timezones_set %}
        {% do problems.append("`timezone` is " ~ tojson(timezone) ~ ". Give an IANA name, such as 'Europe/Paris'.") %}
    {% endif %}
    {% do highwater._refuse_any(problems) %}

    {{ return({
        'column': column | trim,
        'lookback': amount,
        'unit': none if amount == 0 else 'ids' if ids else 'seconds',
        'timezone': timezone,
        'selected_as': selected_as,
        'calls': [[column, lookback, timezone]],
    }) }}
{% endmacro %}


{% macro _backfill_predicate(load, value) %}
    {% set bounds = [] %}
    {% for end in ['from', 'until'] %}
        {% set bound = load.options.backfill[end] %}
        {% do bounds.append(bound | int if load.stamp.type == 'id' else highwater._parse_time(bound, end, load.stamp.zone)) %}
    {% endfor %}
    {% set stamp = {'type': 'timestamp'} if load.stamp.type == 'date' else load.stamp %}
    {% set load.window_text = bounds | join(' until ') %}
    {{ return(
        '(' ~ value ~ ' >= ' ~ highwater._stamp_literal(stamp, bounds[0])
        ~ ' and ' ~ value ~ ' < ' ~ highwater._stamp_literal(stamp, bounds[1]) ~ ')'
    ) }}
{% endmacro %}
