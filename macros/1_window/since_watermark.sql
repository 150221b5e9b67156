{% macro since_watermark(column, lookback=none, timezone='UTC', selected_as=none) %}
    {% set load = highwater._current_load('since_watermark') %}
    {% set window = dict(highwater._window_arguments(column, lookback, timezone), selected_as=selected_as) %}

    {% if load.probing %}
        {% do load.windows.append(window) %}
        {{ return("'window' = 'window'") }}
    {% elif load.idle or (load.whole and not load.verifying) %}
        {{ return('true') }}
    {% elif not load.window %}
        {% do highwater._refuse(
            "since_watermark was not reached when dbt parsed the model. Call is_incremental() inside the call block, "
            ~ "and make the filter depend on nothing else."
        ) %}
    {% endif %}

    {% set value = column if modules.re.fullmatch('[\\w."]+', column) else '(' ~ column ~ ')' %}
    {% if load.verifying %}
        {{ return(
            '(' ~ value ~ ' >= ' ~ highwater._stamp_literal(load.stamp, load.next_watermark)
            ~ ' and ' ~ highwater._believable(dict(load.stamp, sql=value), load.started_at + modules.datetime.timedelta(days=1)) ~ ')'
        ) }}
    {% elif load.mode == 'backfill' %}
        {{ return(highwater._backfill_predicate(load, value)) }}
    {% elif load.watermark is none %}
        {{ return('true') }}
    {% endif %}

    {% set bound = highwater._window_start(load.stamp, load.watermark, window) %}
    {% set load.window_text = column ~ ' > ' ~ bound %}
    {{ return(highwater._past(load.stamp, value, bound)) }}
{% endmacro %}


{# `unit` is none where the lookback suits any column: the default, and 0. #}
{% macro _window_arguments(column, lookback, timezone) %}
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

    {{ return({'column': column | trim, 'lookback': amount, 'unit': none if amount == 0 else 'ids' if ids else 'seconds', 'timezone': timezone}) }}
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
