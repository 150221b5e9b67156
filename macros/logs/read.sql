{# The latest load of each table that meets `condition`. It has the log's columns, and:
     settings       its `definition`, or {} if it has none
     filled         the lower-case names of the columns that it loaded
     whole_reads    how many loads have read the whole source
     reconciled_at  when the latest of those began or, failing that, when the log did
     refreshed_at   when the latest load but a backfill began #}
{% macro _latest_loads(condition="true") %}
    {% set log = highwater._log_table("load") %}
    {% if not highwater._exists(log) %} {{ return([]) }} {% endif %}

    {% set is_whole = "mode in ('initial', 'reconcile', 'full_refresh')" %}
    {% set query %}
        select *
        from {{ log }} as loads
        join (
            select
                relation,
                max(load_number) as load_number,
                {{ highwater._count_if(is_whole) }} as whole_reads,
                coalesce(max(case when {{ is_whole }} then started_at end), min(started_at))
                    as reconciled_at,
                max(case when mode <> 'backfill' then started_at end) as refreshed_at
            from {{ log }}
            where {{ condition }}
            group by relation
        ) as latest using (relation, load_number)
        where {{ condition }}
        order by model, relation, finished_at desc
    {% endset %}

    {# Release 0.2.0 could log one load number twice. #}
    {% set loads = [] %}
    {% for row in highwater._query(query) | unique(case_sensitive=true, attribute="relation") %}
        {% do loads.append(dict(
            row,
            settings=fromjson(row.definition or "{}"),
            filled=fromjson(row.model_columns or "[]"),
            started_at=row.started_at | string,
            reconciled_at=row.reconciled_at | string,
            refreshed_at=(row.refreshed_at or row.started_at) | string
        )) %}
    {% endfor %}
    {{ return(loads) }}
{% endmacro %}


{# Reads the log once for all the models of a run, and who follows each table. #}
{% macro _read_log() %}
    {% for last in highwater._latest_loads() %}
        {% do highwater._share("last load of " ~ last.relation, last) %}
        {% for name, position in last.settings.get("inputs", {}).items() if "load" in position %}
            {% set others = highwater._shared("followers of " ~ name) or [] %}
            {% do highwater._share("followers of " ~ name, others + [last]) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _last_load(logged_name) %}
    {% set known = highwater._shared("last load of " ~ logged_name) %}
    {% if known %} {{ return(known) }} {% endif %}
    {% for last in highwater._latest_loads("relation = " ~ highwater._literal(logged_name)) %}
        {% do highwater._share("last load of " ~ logged_name, last) %} {{ return(last) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _forget_last_load(logged_name) %}
    {% do highwater._share("last load of " ~ logged_name, none) %}
{% endmacro %}


{% macro _next_load_number(last) %} {{ return(last.load_number + 1 if last else 1) }} {% endmacro %}


{# Whether the model had a filter at that load. Where the log does not say, its mode tells. #}
{% macro _was_filtered(last) %}
    {% set seems_so = last.watermark_column is not none or last.mode == "incremental" %}
    {{ return(last.settings.get("filtered", seems_so)) }}
{% endmacro %}


{# For each model that follows a table's changes: the `load` that it has read up to, and the
   `columns` whose values it needs. #}
{% macro _followers(logged_name) %}
    {% set followers = [] %}
    {% for last in highwater._shared("followers of " ~ logged_name) or [] %}
        {% if highwater._is_still_loaded(last) %}
            {% do followers.append(last.settings.inputs[logged_name]) %}
        {% endif %}
    {% endfor %}
    {{ return(followers) }}
{% endmacro %}
