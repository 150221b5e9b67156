{# In a hook: what dbt compiled `before` and `after` the writer's own SQL. That is where it puts the
   CTEs of ephemeral parents. Returns none if the model has SQL of its own there. #}
{% macro _compiled_around(writer_sql) %}
    {% set parts = compiled_code.split(writer_sql) %}
    {% if parts | length != 2 %} {{ return(none) }} {% endif %}

    {% set before, after = parts %}
    {% set own_before, own_after = parts %}
    {% if highwater._on_dbt_2() %}
        {% set own_before = before.split("-WRAPPER-START\nselect * from (")[-1] %}
        {% set own_after = after.split("--EPHEMERAL-SELECT-WRAPPER-END")[0] %}
    {% elif model.extra_ctes %} {% set own_before = before.split(model.extra_ctes[-1].sql)[-1] %}
    {% endif %}

    {% set outside = own_before ~ "\n" ~ own_after %}
    {% if outside | trim and highwater._words(outside) %} {{ return(none) }}
    {% elif own_before == before %} {{ return({"before": "", "after": ""}) }}
    {% endif %}
    {{ return({
        "before": before | trim ~ "\nselect * from (\n",
        "after": "\n) as model_rows\n" ~ after | trim,
    }) }}
{% endmacro %}


{# Replaces the model's file under target/compiled, which dbt wrote before the window was known. #}
{% macro _rewrite_compiled_file(sql) %}
    {% if highwater._on_dbt_2() %} {% do highwater._rewrite_through_duckdb(sql) %}
    {% elif config.model.compiled_path %}
        {# dbt 1 has made the project's folder the current one. #}
        {% do config.model.write_node(".", config.model.compiled_path, sql) %}
    {% endif %}
{% endmacro %}


{# dbt 2 lets no macro write there, but DuckDB runs in its process. If the files are not where dbt 2
   usually puts them, they keep the SELECT that they have in their comments. #}
{% macro _rewrite_through_duckdb(sql) %}
    {% set project = invocation_args_dict.project_dir or "." %}
    {% set folder = invocation_args_dict.target_path or "target" %}
    {% set path = [folder, "compiled", model.package_name, model.original_file_path] | join("/") %}
    {% if not path.startswith("/") %} {% set path = project ~ "/" ~ path %} {% endif %}

    {% set may_write = "select 1 where current_setting('enable_external_access')" %}
    {% set file = "select 1 from glob(" ~ highwater._literal(path) ~ ")" %}
    {% set name = "compiled files in " ~ path.split("/")[:-1] | join("/") %}
    {% set is_there = highwater._shared(name)
        or (highwater._has_rows(may_write) and highwater._has_rows(file)) %}
    {% if is_there %}
        {% do highwater._share(name, true) %}
        {% set copy %}
            copy (select {{ highwater._literal(sql) }}) to {{ highwater._literal(path) }}
            (format csv, header false, quote '', escape '')
        {% endset %}
        {% do highwater._run_soon(copy) %}
    {% endif %}
{% endmacro %}
