{# Comes before a writer first renders its call block. See dbt/both_selects.sql for the result. #}
{% macro _begin_model() %}
    {% if execute and highwater._command_builds() and not highwater._in_unit_test() %}
        {% do highwater._engine("before_hooks", this) %}
    {% endif %}
    {{ return(highwater._begin_windowed_select()) }}
{% endmacro %}


{# What a writer's call block turns into. dbt renders a model in four situations. #}
{% macro _model_sql(spec, selects) %}
    {% if execute and highwater._command_builds() and not highwater._in_unit_test() %}
        {{ return(highwater._staged_sql(spec, selects)) }}
    {% endif %}

    {% if highwater._is_first_full_view() %}
        {% do highwater._check_model_text(spec, selects) %}
    {% endif %}
    {% if not execute %} {{ return(highwater._parsed_sql(spec, selects)) }}
    {% elif highwater._in_unit_test() %} {{ return(highwater._unit_test_sql(spec, selects)) }}
    {% endif %}
    {% set spec = highwater._with_key(spec, config.get("unique_key")) %}
    {{ return(highwater._dry_run_sql(spec, selects)) }}
{% endmacro %}


{% macro _parsed_sql(spec, selects) %}
    {% do highwater._check_engine() %}
    {% do highwater._options() %}

    {% set settings = {} %}
    {% if not spec.is_rebuildable %}
        {# dbt would drop rows that the source no longer has. The flag then reads everything
           instead. #}
        {% do settings.update({"full_refresh": false}) %}
    {% endif %}
    {% if spec.keeps_versions %}
        {% do settings.update({"unique_key": ["checksum", "from_ts"]}) %}
    {% endif %}

    {% set calls = selects.windowed and highwater._marked_calls(selects.windowed) %}
    {% do highwater._declare_model({"spec": spec, "calls": calls}, settings) %}
    {{ return(highwater._without_marks(selects.unfiltered)) }}
{% endmacro %}


{# In `dbt run` and `dbt build`, the pre-hook does the work and dbt writes what it leaves. The
   SELECT is in the comments for dbt's artifacts, and for dbt 2 to find its ephemeral parents. #}
{% macro _staged_sql(spec, selects) %}
    {% set spec = highwater._with_key(spec, config.get("unique_key")) %}
    {% set text_hash = local_md5(tojson([spec, selects, highwater._model_file()])) %}
    {% if highwater._is_first_full_view() and not highwater._has_loaded(text_hash) %}
        {% do highwater._check_model_text(spec, selects) %}
    {% endif %}

    {% set renderings = [selects.windowed, selects.unfiltered] | select | list %}
    {% set lines = ["-- highwater's pre-hook stages the rows to write, from this SELECT:"] %}
    {% for text in renderings | unique(case_sensitive=true) %}
        {% if not loop.first %}
            {% do lines.append("-- or, when it reads everything, from this one:") %}
        {% endif %}
        {% do lines.append(highwater._as_comment(highwater._without_marks(text))) %}
    {% endfor %}

    {# With no transaction, dbt is left no rows to merge. #}
    {% set reads_writes = highwater._may_have_transaction() or not is_incremental() %}
    {% set rows = highwater._scratch_name("writes") if reads_writes else this ~ " where false" %}
    {% set sql = (lines + ["select * from " ~ rows]) | join("\n") %}
    {% do highwater._hand_over("compiled model", {
        "sql": sql,
        "spec": spec,
        "selects": selects,
        "text_hash": text_hash,
        "reads_writes": reads_writes,
    }) %}
    {{ return(sql) }}
{% endmacro %}
