{# What a writer's call block turns into. dbt renders a model in four situations. #}
{% macro _writer_sql(spec, body) -%}
    {%- if context.get('highwater_load') -%}
        {#- A load is under way, and asks for the user's SELECT. -#}
        {{ '\x00' ~ body() ~ '\x00' }}
    {%- elif not execute -%}
        {{ highwater._declare(spec, body) }}
    {%- elif highwater._is_running() and model.resource_type == 'model' -%}
        {%- do highwater._require_ephemeral_parents() -%}
-- highwater's pre-hook stages the rows to write. `dbt compile` gives the same query in one piece.
select * from {{ highwater._scratch_name('writes') }}
    {%- else -%}
        {{ highwater._dry_run() }}
    {%- endif -%}
{%- endmacro %}


{# Steps one to three. Returns a query for the rows to write. #}
{% macro _find_changes(load) %}
    {% do highwater._choose_window(load) %}
    {% set body = highwater._read_model(load) %}
    {% if load.shapeless %}
        {{ return(highwater._no_rows(load)) }}
    {% endif %}

    {% do highwater._settle_columns(load, body) %}
    {% if load.unfilled and not load.whole %}
        {% do highwater._read_everything(load, 'to fill ' ~ load.unfilled | join(', ', attribute='name')) %}
        {% set body = highwater._read_model(load) %}
        {% do highwater._settle_columns(load, body) %}
    {% endif %}

    {% set changes = highwater['_diff_for_' ~ load.writer](load, body) %}
    {{ return(
        'select ' ~ highwater._list(load.table_columns) ~ ' from ' ~ changes ~ ' as changes'
        ~ (" where _hw_action <> 'delete'" if load.deletes == 'hard' else '')
    ) }}
{% endmacro %}


{# The pre-hook: everything up to dbt's merge. Nothing stored is touched until every check has passed. #}
{% macro _before_merge() %}
    {% if not execute or flags.WHICH == 'clone' %}
        {{ return('') }}
    {% endif %}

    {% set load = highwater._new_load(running=true) %}
    {% do context.update({'highwater_staged': load}) %}
    {% if config.get('sql_header') %}
        {# The SELECT needs it now. dbt must not run it again, so it is away until the post-hook. #}
        {% do context.update({'highwater_header': config.model.config.extra.pop('sql_header')}) %}
        {% do highwater._run(context.highwater_header) %}
    {% endif %}
    {% do highwater._engine('lock', load.relation) %}

    {% if load.trial and load.target %}
        {% set writes = highwater._no_rows(load) %}
    {% else %}
        {% set writes = highwater._find_changes(load) %}
        {% do highwater._prepare_target(load) %}
    {% endif %}
    {% do highwater._create_scratch(load, 'view', 'writes', writes) %}
    {{ return('') }}
{% endmacro %}


{# The post-hook: it commits or rolls back with the merge. #}
{% macro _after_merge() %}
    {% set load = context.get('highwater_staged') %}
    {% if not load %}
        {{ return('') }}
    {% endif %}

    {% if context.get('highwater_header') %}
        {% do config.model.config.extra.update({'sql_header': context.highwater_header}) %}
    {% endif %}
    {% if load.trial and (load.target or flags.EMPTY) %}
        {% do log('highwater: ' ~ load.model ~ ' trial run: nothing loaded', info=true) %}
    {% else %}
        {% if (load.altered or not load.trusted) and not load.shapeless %}
            {% do highwater._index_target(load) %}
        {% endif %}
        {% if this.database != target.database and highwater._engine_has('transactions') %}
            {# One transaction cannot write to two databases. The next run notices a load with no log row. #}
            {% do adapter.commit() %}
        {% endif %}
        {% do highwater._log_load(load) %}
    {% endif %}
    {% do highwater._drop_scratch(load) %}
    {{ return('') }}
{% endmacro %}


{# A table that has never seen a row of its source gets only its key, which dbt's merge names. #}
{% macro _no_rows(load) -%}
    {%- if load.target -%}
        select * from {{ load.target }} where false
    {%- else -%}
        select {% for name in load.merge_key %}cast(null as integer) as {{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %} where false
    {%- endif -%}
{%- endmacro %}
