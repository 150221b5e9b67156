{# The load as one query, for `dbt compile`, `dbt show` and the docs. It writes nothing. #}
{% macro _dry_run_sql(spec, selects) %}
    {% set run = highwater._dry_model_run(spec) %}
    {% set select = highwater._select(selects, spec) %}

    {# `show` runs the SELECT anyway, so it can be asked for its columns. #}
    {% set runs_alone = not (config.get("sql_header") or highwater._has_ephemeral_parent()) %}
    {% if highwater._command_shows() and runs_alone %}
        {{ return(highwater._load(dict(run, sees_inputs=true), spec, select).rows) }}
    {% endif %}

    {# Other commands must work even if it cannot run yet, and go by the last load's columns. #}
    {% set columns = highwater._last_columns(run, spec, select) %}
    {% if columns %}
        {% set ignored = highwater._lower_names(highwater._named(columns, spec.ignore)) %}
        {% set assuming = dict(run, assumed_columns=columns) %}
        {{ return(highwater._load(assuming, dict(spec, ignore=ignored), select).rows) }}
    {% endif %}

    {% set heading = "-- The rows that highwater reads on a first build.\n" %}
    {% if highwater._command_shows() %}
        {% set first_build = dict(run, table=none) %}
        {% set plan = {"reads": "everything"} %}
        {{ return(heading ~ highwater._read_window(first_build, select, {}, plan).sql) }}
    {% endif %}
    {{ return(heading ~ highwater._without_marks(select.unfiltered)) }}
{% endmacro %}


{% macro _unit_test_sql(spec, selects) %}
    {% set test = highwater._unit_test() %}
    {% set run = highwater._run_facts({
        "table": test.table,
        "unique_key": test.unique_key,
        "is_unit_test": true,
        "prelude": test.prelude,
    }) %}
    {% set spec = highwater._with_key(spec, run.unique_key) %}
    {% set select = highwater._select(selects, spec) %}
    {{ return(highwater._load(run, spec, select).rows) }}
{% endmacro %}


{# The columns that the SELECT had at the last load, or none if they cannot stand in for today's. #}
{% macro _last_columns(run, spec, select) %}
    {% if not (run.table and highwater._command_flags().introspect) %} {{ return(none) }}
    {% elif select.reads_files or spec.unchanged is mapping %} {{ return(none) }}
    {% endif %}
    {% set last = highwater._last_load(run.logged_name) %}
    {% set settings = highwater._settings(run.model, spec, select.window) %}
    {% if not (last and highwater._has_same_settings(last, settings)) %}
        {{ return(none) }}
    {% endif %}

    {% set stored = highwater._engine("describe", "select * from " ~ run.table) %}
    {% set columns = highwater._named(stored, last.filled) %}
    {% for name in spec.operation + spec.old_key %}
        {% do columns.append({"name": name, "type": "varchar"}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
