{# What a load knows of the user's SELECT before it reads any of it:
     windowed, unfiltered  its two renderings, with marks; see dbt/both_selects.sql
     around                the SQL that brings in ephemeral parents, `before` and `after` it.
                           In a dry run dbt adds that itself.
     window                its calls of since_watermark as one, or none
     knows_window          false for a first build that could not render the incremental branch
     reads_files, is_filtered, reads_itself #}
{% macro _select(selects, spec, around=none) %}
    {% set windowed = selects.windowed or selects.unfiltered %}
    {% set calls = highwater._marked_calls(windowed) %}
    {# dbt 1 has seen the incremental branch while parsing. #}
    {% set parsed_calls = highwater._declaration(model).get("calls", none) %}
    {% if selects.windowed is none and parsed_calls is not none %}
        {% set calls = parsed_calls %}
    {% endif %}
    {% set watermark_calls = calls | selectattr("window", "eq", "watermark") | list %}
    {% set may_be_filtered = selects.windowed is none
        and " is_incremental " in highwater._model_jinja() %}

    {{ return({
        "windowed": selects.windowed,
        "unfiltered": selects.unfiltered,
        "around": around or {"before": "", "after": ""},
        "window": highwater._window(watermark_calls) if spec.reads == "windows" else none,
        "knows_window": selects.windowed is not none or parsed_calls is not none,
        "reads_files": "files" in calls | map(attribute="window") | list,
        "is_filtered": calls | length > 0 or windowed != selects.unfiltered or may_be_filtered,
        "reads_itself": highwater._reads_itself(windowed),
    }) }}
{% endmacro %}


{# However many calls a SELECT has, it has one watermark. The longest lookback speaks for it. #}
{% macro _window(calls) %}
    {% if not calls %} {{ return(none) }} {% endif %}
    {% set lookback = calls | map(attribute="lookback") | max %}
    {% set longest = (calls | selectattr("lookback", "eq", lookback) | list)[0] %}
    {% set expressions = calls | map(attribute="column") | unique | list %}
    {% set given_names = calls | map(attribute="selected_as") | select | list %}
    {{ return({
        "column": expressions | join(", "),
        "expressions": expressions,
        "selected_as": highwater._names(given_names[:1]),
        "lookback": lookback,
        "shortest_lookback": calls | map(attribute="lookback") | min,
        "unit": longest.unit,
        "timezone": longest.timezone,
    }) }}
{% endmacro %}


{% macro _reads_itself(text) %}
    {% if not this or this | string not in text %} {{ return(false) }} {% endif %}
    {% set sql = highwater._without_marks(text) %}
    {{ return(highwater._searchable(this) in highwater._searchable(sql)) }}
{% endmacro %}


{# One of the SELECT's renderings as a query that runs on its own. #}
{% macro _runnable(select, text, fillings) %}
    {{ return(select.around.before ~ highwater._fill_marks(text, fillings) ~ select.around.after) }}
{% endmacro %}
