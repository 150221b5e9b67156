{# Parse time: learn the model's window, keep the writer's arguments in `meta`, and attach the hooks. #}
{% macro _declare(spec, body) %}
    {% if body is undefined %}
        {% do highwater._refuse("wrap the SELECT in a call block: {% call highwater." ~ spec.writer ~ "(...) %} select ... {% endcall %}.") %}
    {% endif %}

    {% set probe = namespace(probing=true, windows=[], reads_files=false) %}
    {% set windowed = highwater._render_as(probe, true, body) %}
    {% set whole = highwater._render_as(probe, false, body) %}
    {% do highwater._check_model_text(probe, windowed) %}

    {% set windows = probe.windows if spec.writer in ['upsert', 'apply_changes'] else [] %}
    {% set rebuildable = spec.writer in ['upsert', 'reload'] and spec.deletes == 'hard' %}
    {% set spec = dict(
        spec,
        window=highwater._declare_window(windows, spec.get('version', []), whole) if windows else none,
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
    {% set sql = body() if body else highwater._call_block_of(render(model.raw_code)) %}
    {% do context.update(originals, highwater_load=none) %}
    {% do dbt.update(originals) %}
    {{ return(sql | trim) }}
{% endmacro %}


{# dbt would apply SQL outside the call block a second time, to the staged rows. #}
{% macro _call_block_of(rendered) %}
    {% set parts = rendered.split('\x00') %}
    {% if parts | length != 3 or highwater._without_comments(parts[0] ~ '\n' ~ parts[2]) | trim %}
        {% do highwater._refuse("it has SQL outside its call block, or several such blocks. Put the whole SELECT, with its CTEs, inside one.") %}
    {% endif %}
    {{ return(parts[1]) }}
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
