{# The logs are in the target's default schema. `name` is "load", "health", "file" or "delta". #}
{% macro _log_table(name) %}
    {{ return(highwater._table(target.database, target.schema, "highwater_" ~ name ~ "_log")) }}
{% endmacro %}


{% macro _create_log(name) %}
    {% set table = highwater._log_table(name) %}
    {% set exists = highwater._exists(table) %}
    {% if exists and not highwater._missing_log_columns(name) %} {{ return(none) }} {% endif %}

    {% do highwater._engine("check_database", table.database) %}
    {% do highwater._engine("lock", "logs") %}
    {% do highwater._ensure_schema(table) %}
    {% set columns = highwater._log_columns(name) %}
    {% do highwater._run("create table if not exists " ~ table ~ " (" ~ columns ~ ")") %}
    {% for column in highwater._missing_log_columns(name) %}
        {% do highwater._run("alter table " ~ table ~ " add column " ~ column) %}
    {% endfor %}
    {% do highwater._clean_up() %}
    {% do highwater._commit() %}
    {% do highwater._note_created(table) %}
{% endmacro %}


{# The definitions of the columns that a log made by release 0.1.0 lacks. #}
{% macro _missing_log_columns(name) %}
    {% if name != "load" %} {{ return([]) }} {% endif %}

    {% set stored = highwater._engine("describe", "select * from " ~ highwater._log_table(name)) %}
    {% set missing = [] %}
    {% for column in ["reading varchar", "rows_drifted bigint"] %}
        {% if not highwater._named(stored, column.split(" ")[:1]) %}
            {% do missing.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return(missing) }}
{% endmacro %}


{# These are stored formats: a later release may add a column, and must keep the rest. #}
{% macro _log_columns(name) %}
    {% set columns %}
        {% if name == "load" %}
            model varchar, relation varchar, load_number bigint, invocation_id varchar,
            writer varchar, mode varchar, started_at timestamp(6), finished_at timestamp(6),
            watermark_column varchar, watermark_type varchar,
            watermark_before varchar, watermark_after varchar, lookback bigint,
            rows_read bigint, rows_inserted bigint, rows_updated bigint, rows_deleted bigint,
            rows_skipped bigint, delete_events bigint,
            rows_future bigint, rows_late bigint, rows_missed bigint, max_lateness decimal(38, 0),
            definition varchar, model_columns varchar, target_rows bigint, target_mark varchar,
            reading varchar, rows_drifted bigint
        {% elif name == "health" %}
            model varchar, relation varchar, invocation_id varchar, recorded_at timestamp(6),
            outcome varchar, test varchar, detail varchar
        {% elif name == "file" %}
            model varchar, relation varchar, load_number bigint, invocation_id varchar,
            loaded_at timestamp(6), pattern varchar, path varchar, partition varchar,
            size_bytes bigint, modified_at timestamp(6), row_count bigint, file_columns varchar
        {% elif name == "delta" %}
            relation varchar, invocation_id varchar, loaded_at timestamp(6), delta varchar,
            origin varchar, origin_start timestamp(6),
            covers_from timestamp(6), covers_until timestamp(6),
            events_before bigint, events_through bigint, row_count bigint, checksum varchar
        {% endif %}
    {% endset %}
    {{ return(columns) }}
{% endmacro %}
