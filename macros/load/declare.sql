{# Parse time: learn the model's window, keep the writer's arguments in `meta`, and attach the hooks. #}
{% macro _declare(spec, body) %}
    {% if body is undefined %}
        {% do highwater._refuse("wrap the SELECT in a call block: {% call highwater." ~ spec.writer ~ "(...) %} select ... {% endcall %}.") %}
    {% endif %}

    {% set probe = namespace(probing=true, windows=[], reads_files=false) %}
    {% set windowed = highwater._render_as(probe, true, body) %}
    {% set whole = highwater._render_as(probe, false, body) %}
    {% if probe.reads_files and probe.windows %}
        {% do highwater._refuse("it has two windows. since_watermark would drop the rows of a late file, which would then count as loaded: use changed_files alone.") %}
    {% endif %}
    {% set rebuildable = spec.writer in ['upsert', 'reload'] and spec.deletes == 'hard' %}

    {% set spec = dict(
        spec,
        window=highwater._declare_window(probe.windows, whole) if spec.writer in ['upsert', 'apply_changes'] else none,
        reads_files=probe.reads_files,
        filtered=windowed != whole or probe.reads_files or probe.windows | length > 0,
        rebuildable=rebuildable
    ) %}

    {% if model.resource_type == 'unit_test' %}
        {% do highwater._declare_unit_test(spec) %}
    {% else %}
        {% do highwater._run_options() %}
        {% do config(
            meta={'highwater': spec},
            pre_hook='{{ highwater._before_merge() }}',
            post_hook='{{ highwater._after_merge() }}'
        ) %}
        {% if not rebuildable %}
            {# dbt would drop rows that the source no longer has. The flag makes the run read everything instead. #}
            {% do config(full_refresh=false) %}
        {% endif %}
        {% if not highwater._engine_has('transactions') %}
            {# Any other strategy takes two statements, and could stop between them. #}
            {% do config(incremental_strategy='merge') %}
        {% endif %}
    {% endif %}
    {{ return(whole) }}
{% endmacro %}


{# Renders the user's SELECT with is_incremental() set as the load needs it. A run that reads
   everything thus gets the query of a first build, free of any filter of the user's own. #}
{% macro _render_as(load, incremental, body=none) %}
    {% set answers = {'is_incremental': highwater._yes} if incremental
        else {'is_incremental': highwater._no, 'should_full_refresh': highwater._yes} %}
    {% set originals = {'is_incremental': context.is_incremental, 'should_full_refresh': context.should_full_refresh} %}

    {% do context.update(answers, highwater_load=load) %}
    {% do dbt.update(answers) %}
    {% set sql = body() if body else render(model.raw_code) %}
    {% do context.update(originals, highwater_load=none) %}
    {% do dbt.update(originals) %}
    {{ return(sql | trim) }}
{% endmacro %}

{% macro _yes() %}{{ return(true) }}{% endmacro %}
{% macro _no() %}{{ return(false) }}{% endmacro %}


{# The load that a window macro belongs to. #}
{% macro _current_load(macro_name) %}
    {% if not context.get('highwater_load') %}
        {% do highwater._refuse(
            macro_name ~ " works only inside a writer. Put it, with the whole SELECT, between "
            ~ "{% call highwater.upsert(...) %} and {% endcall %}."
        ) %}
    {% endif %}
    {{ return(context.highwater_load) }}
{% endmacro %}
