{# A run is what dbt, the command line and the model's config say of one load:
     model, logged_name      the names of the model and its table, as they are logged
     table                   the table to merge into, or none
     replaced                the table that a full refresh will drop, or none
     options                 the command line's, which a unit test has none of; see options.sql
     started_at, invoked_at  when this load began, and when dbt did
     is_dry                  it only composes a query
     is_trial, is_empty      it is under --empty or --sample; under --empty
     sees_inputs             it may query what the SELECT reads, and knows all of its SQL
     has_transaction         its writes commit together
     unique_key, contract, fails_on_schema_change, never_updated    from the config
     text_hash, catalog,     see idle.sql
     batch
   and, for dry runs:
     assumed_columns         the SELECT's columns, where it cannot be asked for them
     is_unit_test            `table` is a fixture, and there is no log
     prelude                 what a query must start with to read the fixtures #}
{% macro _run_facts(fields) %}
    {% set run = {
        "model": highwater._model_name(model),
        "logged_name": none,
        "table": none,
        "replaced": none,
        "options": {},
        "started_at": highwater._now(),
        "invoked_at": highwater._run_started_at(),
        "is_dry": true,
        "is_trial": false,
        "is_empty": false,
        "sees_inputs": false,
        "has_transaction": false,
        "unique_key": none,
        "contract": none,
        "fails_on_schema_change": false,
        "never_updated": [],
        "text_hash": none,
        "catalog": none,
        "batch": none,
        "assumed_columns": none,
        "is_unit_test": false,
        "prelude": "",
    } %}
    {% do run.update(fields) %}
    {{ return(run) }}
{% endmacro %}


{% macro _dry_model_run(spec) %}
    {% do highwater._check_config(spec) %}
    {% set existing = highwater._existing(this) %}
    {% set table = this if existing and existing.is_table else none %}
    {% set is_rebuild = table is not none and should_full_refresh() %}
    {% if is_rebuild and not spec.is_rebuildable %}
        {% call highwater._refuse() %}
            full_refresh=true would drop rows that the source no longer has.
            Remove it from the model's config.
        {% endcall %}
    {% endif %}

    {{ return(highwater._run_facts({
        "logged_name": highwater._logged_name(this),
        "table": none if is_rebuild else table,
        "replaced": table if is_rebuild else none,
        "options": highwater._options(),
        "is_trial": highwater._is_trial(),
        "is_empty": highwater._command_flags().empty,
        "unique_key": config.get("unique_key"),
        "contract": highwater._contract_columns(),
        "fails_on_schema_change": config.get("on_schema_change") == "fail",
        "never_updated": highwater._names(model.config.get("merge_exclude_columns")),
    })) }}
{% endmacro %}


{% macro _real_run(spec) %}
    {% set run = highwater._dry_model_run(spec) %}
    {% if run.replaced and run.is_trial %}
        {% call highwater._refuse() %}
            a full refresh under --empty or --sample would replace the table with part of its rows.
            Leave one of the flags out.
        {% endcall %}
    {% endif %}
    {% if config.get("incremental_strategy") == "merge" %}
        {% set problem = highwater._engine("version_problem", "merge") | trim %}
        {% if problem %}
            {% do highwater._refuse(problem ~ " Set incremental_strategy='delete+insert'.") %}
        {% endif %}
    {% endif %}

    {% if not run.table %} {% do highwater._engine("check_database", this.database) %} {% endif %}
    {% do highwater._engine("lock", run.logged_name) %}
    {% set is_missing = not (run.table or highwater._exists(this)) %}
    {% if highwater._engine_has("turns") %} {% do highwater._catch_up(this) %} {% endif %}
    {% if is_missing and highwater._exists(this) %}
        {% do highwater._refuse("another dbt process has just built its table. Run it again.") %}
    {% endif %}
    {{ return(dict(run, is_dry=false, sees_inputs=true)) }}
{% endmacro %}
