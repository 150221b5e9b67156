{# Comes before a writer first renders its call block. See dbt/both_selects.sql for the result. #}
{% macro _begin_model() %}
    {% if execute and highwater._command_builds() and not highwater._in_unit_test() %}
        {% do highwater._engine("before_hooks", this) %}
    {% endif %}
    {{ return(highwater._begin_windowed_select()) }}
{% endmacro %}


{# What a writer's call block turns into. dbt renders a model in four situations. #}
{% macro _model_sql(spec, selects) %}
    {% set calls = highwater._marked_calls(selects.windowed or selects.unfiltered) %}
    {% if highwater._is_first_full_view() %}
        {% do highwater._check_model_text(spec, calls) %}
    {% endif %}

    {% if not execute %} {{ return(highwater._parsed_sql(spec, selects, calls)) }}
    {% elif highwater._in_unit_test() %} {{ return(highwater._unit_test_sql(spec, selects)) }}
    {% endif %}

    {% set spec = highwater._with_key(spec, config.get("unique_key")) %}
    {% if highwater._command_builds() %}
        {{ return(highwater._staged_sql(spec, selects)) }}
    {% endif %}
    {{ return(highwater._dry_run_sql(spec, selects)) }}
{% endmacro %}


{% macro _parsed_sql(spec, selects, calls) %}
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

    {% set declaration = {"spec": spec, "calls": none if selects.windowed is none else calls} %}
    {% do highwater._declare_model(declaration, settings) %}
    {{ return(highwater._without_marks(selects.unfiltered)) }}
{% endmacro %}


{# In `dbt run` and `dbt build`, the pre-hook does the work and dbt writes what it leaves. The
   SELECT is in the comments for dbt's artifacts, and for dbt 2 to find its ephemeral parents. #}
{% macro _staged_sql(spec, selects) %}
    {% set renderings = [selects.windowed, selects.unfiltered] | select | list %}
    {% set lines = ["-- highwater's pre-hook stages the rows to write, from this SELECT:"] %}
    {% for text in renderings | unique(case_sensitive=true) %}
        {% if not loop.first %}
            {% do lines.append("-- or, when it reads everything, from this one:") %}
        {% endif %}
        {% do lines.append(highwater._as_comment(highwater._without_marks(text))) %}
    {% endfor %}
    {% do lines.append("select * from " ~ highwater._scratch_name("writes")) %}

    {% set sql = lines | join("\n") %}
    {% do highwater._hand_over("compiled model", {"sql": sql, "spec": spec, "selects": selects}) %}
    {{ return(sql) }}
{% endmacro %}
