{# Checks what the writers' arguments have in common, and reports every problem at once.
   `columns` maps an argument's name to its value, a column or a list of them. #}
{% macro _writer_spec(writer, columns, unknown, required=[], deletes='keep', period=none, problems=[]) %}
    {% set spec, problems = {'writer': writer, 'deletes': deletes, 'period': none}, problems | list %}
    {# Its SELECT returns the source's state, so a row that it lacks is gone. #}
    {% do spec.update({'mirrors': writer in ['upsert', 'history']}) %}

    {% for name in unknown %}
        {% set place = 'since_watermark' if name in ['lookback', 'timezone'] else 'config()' if name == 'unique_key' else none %}
        {% do problems.append(writer ~ " has no argument `" ~ name ~ "`." ~ (" It belongs in " ~ place ~ "." if place else '')) %}
    {% endfor %}

    {% if deletes not in ['hard', 'soft', 'keep'] %}
        {% do problems.append(
            "`deletes` is " ~ ('missing' if deletes is none else tojson(deletes)) ~ ". Say what a row gone from the source becomes: "
            ~ "deletes='hard' removes it, 'soft' sets _deleted_at, and 'keep' leaves it."
        ) %}
    {% endif %}

    {% for name, value in (period or {}).items() %}
        {% set seconds = 0 if value == 'run' else highwater._seconds(value) %}
        {% if seconds is none and value != 'never' %}
            {% do problems.append("`" ~ name ~ "` is " ~ tojson(value) ~ ". Give a period such as '7 days' or '12 hours', or 'run' or 'never'.") %}
        {% endif %}
        {% do spec.update({'period': seconds}) %}
    {% endfor %}

    {% for name, value in columns.items() %}
        {% set names = [value] if value is string else [] if value is none else value %}
        {% if names is mapping or names is not iterable or names | reject('string') | list or '' in names or (name in required and not names) %}
            {% do problems.append("`" ~ name ~ "` is " ~ ('missing' if value is none else tojson(value)) ~ ". Give a column's name, or a list of names.") %}
        {% else %}
            {% do spec.update({name: highwater._names(names)}) %}
        {% endif %}
    {% endfor %}

    {% do highwater._refuse_any(problems) %}
    {{ return(spec) }}
{% endmacro %}


{# What the command line asks of this run. #}
{% macro _run_options() %}
    {% set options = {'full_refresh': flags.FULL_REFRESH, 'backfill': none, 'as_of': none} %}
    {% for name in ['reconcile', 'allow_mass_delete'] %}
        {% set value = var('highwater_' ~ name, false) | string | lower %}
        {% if value not in ['true', 'false'] %}
            {% do highwater._refuse("the var highwater_" ~ name ~ " is " ~ value ~ ". Give true or false.") %}
        {% endif %}
        {% do options.update({name: value == 'true'}) %}
    {% endfor %}
    {% if var('highwater_as_of', none) is not none %}
        {% do options.update({'as_of': highwater._parse_time(var('highwater_as_of'), 'the var highwater_as_of')}) %}
    {% endif %}
    {% if var('highwater_backfill', none) is not none %}
        {% do options.update({'backfill': highwater._backfill_range(var('highwater_backfill'), options)}) %}
    {% endif %}
    {{ return(options) }}
{% endmacro %}


{% macro _backfill_range(bounds, options) %}
    {% if bounds is not mapping or bounds | list | sort != ['from', 'until'] %}
        {% do highwater._refuse("the var highwater_backfill is " ~ bounds ~ ". Give both ends of the range: {from: '2024-01-01', until: '2024-01-08'}.") %}
    {% elif options.reconcile %}
        {% do highwater._refuse("highwater_backfill and highwater_reconcile are both set. A reconcile reads every range: give one of them.") %}
    {% endif %}

    {% set ids = modules.re.fullmatch('-?\\d+ -?\\d+', bounds['from'] ~ ' ' ~ bounds['until']) is not none %}
    {% set start = bounds['from'] | int if ids else highwater._parse_time(bounds['from'], "highwater_backfill's `from`") %}
    {% set end = bounds['until'] | int if ids else highwater._parse_time(bounds['until'], "highwater_backfill's `until`") %}
    {% if start >= end %}
        {% do highwater._refuse("highwater_backfill runs from " ~ start ~ " until " ~ end ~ ", which is empty. `until` is not part of the range, and must be the later.") %}
    {% endif %}
    {{ return(dict(bounds, ids=ids)) }}
{% endmacro %}
