{# The logs are in the target's default schema. `name` is "load", "file" or "delta". #}
{% macro _log_table(name) %}
    {{ return(highwater._table(target.database, target.schema, "highwater_" ~ name ~ "_log")) }}
{% endmacro %}


{% macro _create_log(name) %}
    {% set table = highwater._log_table(name) %}
    {% if highwater._exists(table) %} {{ return(none) }} {% endif %}

    {% set create %}
        create table if not exists {{ table }} ({{ highwater._log_columns(name) }})
    {% endset %}
    {% do highwater._engine("lock", "logs", highwater._has_transaction()) %}
    {% do highwater._ensure_schema(table) %}
    {% do highwater._run(create) %}
    {% do highwater._clean_up() %}
    {% do highwater._commit() %}
    {% do highwater._note_created(table) %}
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
            definition varchar, model_columns varchar, target_rows bigint, target_mark varchar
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
