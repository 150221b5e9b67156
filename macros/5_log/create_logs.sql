{% macro load_log() %}
    {{ return(highwater._log_table('load')) }}
{% endmacro %}


{% macro _log_table(name) %}
    {{ return(api.Relation.create(target.database, target.schema, 'highwater_' ~ name ~ '_log', type='table')) }}
{% endmacro %}


{# The on-run-start hook. Threads that each created the logs would conflict. #}
{% macro create_logs() %}
    {% if execute and highwater._is_running() %}
        {% for name in (['load', 'file'] if highwater._engine_has('files') else ['load']) %}
            {% do highwater._create_log(name) %}
        {% endfor %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{# These are stored formats: a later release may add a column, and must keep the rest. #}
{% macro _create_log(name) %}
    {% set relation = highwater._log_table(name) %}
    {% if highwater._exists(relation) %}
        {{ return(none) }}
    {% endif %}

    {% set columns = {
        'load': '
            model varchar, relation varchar, load_number bigint, invocation_id varchar, writer varchar, mode varchar,
            started_at timestamp(6), finished_at timestamp(6),
            watermark_column varchar, watermark_type varchar, watermark_before varchar, watermark_after varchar, lookback bigint,
            rows_read bigint, rows_inserted bigint, rows_updated bigint, rows_deleted bigint, rows_skipped bigint, delete_events bigint,
            rows_future bigint, rows_late bigint, rows_missed bigint, max_lateness decimal(38, 0),
            definition varchar, model_columns varchar, target_rows bigint, target_mark varchar',
        'file': '
            model varchar, relation varchar, load_number bigint, invocation_id varchar, loaded_at timestamp(6),
            pattern varchar, path varchar, partition varchar, size_bytes bigint, modified_at timestamp(6), row_count bigint, file_columns varchar',
        'delta': '
            relation varchar, invocation_id varchar, loaded_at timestamp(6), delta varchar, origin varchar, origin_start timestamp(6),
            covers_from timestamp(6), covers_until timestamp(6), events_before bigint, events_through bigint,
            row_count bigint, checksum varchar',
    } %}
    {% do adapter.create_schema(relation) %}
    {% do highwater._run('create table if not exists ' ~ relation ~ ' (' ~ columns[name] ~ ')') %}
    {% do adapter.commit() %}
    {% do adapter.cache_added(relation) %}
{% endmacro %}
