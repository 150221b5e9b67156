{# A writer renders its call block twice. The *windowed* SELECT is what an incremental run reads.
   The *unfiltered* one is what a first build reads, so no filter of the user's own is left in it.
   These macros set the answer of is_incremental() for each, in the user's own macros too. dbt 2
   cannot pass `caller` on, so each writer calls them around its own two calls of it. #}
{# Returns the rendering, which the next two macros need to put dbt's own answers back. #}
{% macro _begin_windowed_select() %}
    {% do highwater._hand_over("open writer", true) %}
    {% set rendering = {"original": highwater._current_answers(), "stand_in": none} %}

    {% if not execute %}
        {# Only dbt 1 can be brought to parse the incremental branch. #}
        {% do highwater._answer_incremental(true) %}
        {{ return(dict(rendering, is_windowed=not highwater._on_dbt_2())) }}
    {% elif highwater._in_unit_test() %} {{ return(dict(rendering, is_windowed=is_incremental())) }}
    {% endif %}

    {% set existing = highwater._existing(this) %}
    {% if is_incremental() %} {{ return(dict(rendering, is_windowed=true)) }} {% endif %}
    {% set can_render = existing.is_table if existing else not highwater._may_query_own_table() %}
    {% if not (can_render and highwater._command_builds()) %}
        {{ return(dict(rendering, is_windowed=false)) }}
    {% endif %}

    {# A first build must know its window too, to log a watermark. #}
    {% do highwater._answer_incremental(true) %}
    {% if highwater._on_dbt_2() and not existing %}
        {% set rendering = dict(rendering, stand_in=this.incorporate(type="table")) %}
        {% do adapter.cache_added(rendering.stand_in) %}
    {% endif %}
    {{ return(dict(rendering, is_windowed=true)) }}
{% endmacro %}


{% macro _begin_unfiltered_select(rendering) %}
    {% if rendering.stand_in %} {% do adapter.cache_dropped(rendering.stand_in) %} {% endif %}
    {% do highwater._answer_incremental(false) %}
{% endmacro %}


{# Returns both SELECTs. `windowed` is none if the incremental branch could not be rendered. #}
{% macro _end_selects(rendering, windowed, unfiltered) %}
    {% do highwater._set_answers(rendering.original) %}
    {% if not execute %} {% do highwater._take_over("open writer") %} {% endif %}
    {{ return({
        "windowed": windowed | trim if rendering.is_windowed else none,
        "unfiltered": unfiltered | trim,
    }) }}
{% endmacro %}


{# While dbt 2 parses, nothing can be handed over, so this cannot be told yet. #}
{% macro _is_inside_writer() %}
    {% if highwater._on_dbt_2() and not execute %} {{ return(true) }} {% endif %}
    {{ return(highwater._handed_over("open writer") == true) }}
{% endmacro %}


{% macro _current_answers() %}
    {% if highwater._on_dbt_2() %} {{ return(execute and should_full_refresh()) }} {% endif %}
    {{ return({
        "is_incremental": context.is_incremental,
        "should_full_refresh": context.should_full_refresh,
        "dbt": context.dbt,
    }) }}
{% endmacro %}


{% macro _answer_incremental(answer) %}
    {% if highwater._on_dbt_2() %} {{ return(highwater._set_answers(not answer)) }} {% endif %}
    {% set answers = {
        "is_incremental": highwater._yes if answer else highwater._no,
        "should_full_refresh": highwater._no if answer else highwater._yes,
    } %}
    {# The model gets a copy of `dbt`, because on dbt 1.12 all models share what is behind it. #}
    {% do highwater._set_answers(dict(answers, dbt=dict(dbt, **answers))) %}
{% endmacro %}


{# On dbt 2 the answers are the value of `full_refresh`. On dbt 1 they are names in the model's own
   context. #}
{% macro _set_answers(answers) %}
    {% if not highwater._on_dbt_2() %} {% do context.update(answers) %}
    {% elif execute %}
        {# config.set keeps its value as text, so only "" is false. #}
        {% do config.set("full_refresh", "true" if answers else "") %}
    {% endif %}
{% endmacro %}


{% macro _yes() %} {{ return(true) }} {% endmacro %}


{% macro _no() %} {{ return(false) }} {% endmacro %}
