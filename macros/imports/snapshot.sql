{# A dbt snapshot's table, whatever its settings:
     columns  the source's own
     key      SQL for its unique_key
     rows     what to select its versions from. Each has `_hw_from` and `_hw_until` in UTC. The rows
              that only mark a delete are left out, as the version before each is closed. #}
{% macro _read_snapshot(node, timezone) %}
    {% set table = highwater._node_table(node) %}
    {% set all_columns = highwater._engine("describe", "select * from " ~ table) %}
    {% set meta = highwater._snapshot_meta_columns(node, all_columns) %}
    {% set still_current = node.config.get("dbt_valid_to_current") %}
    {% set valid_to = highwater._quote(meta.dbt_valid_to.name) %}
    {% if still_current %}
        {% set valid_to = "nullif(" ~ valid_to ~ ", " ~ still_current ~ ")" %}
    {% endif %}

    {# The source's `updated_at` is taken for UTC. dbt's own clock dates all else, deletes too, and
       gives local times of the session. #}
    {% set has_source_times = node.config.get("updated_at") %}
    {% set zone = timezone or ("UTC" if has_source_times else none) %}
    {% set delete_zone = none if has_source_times else timezone %}
    {% set key = highwater._as_list(node.config.unique_key) | join(", ") %}
    {% set end_type = meta.dbt_valid_to.type %}
    {% set valid_from = highwater._quote(meta.dbt_valid_from.name) %}
    {% set rows %}
        (
            select
                *,
                {{ highwater._in_utc(valid_from, meta.dbt_valid_from.type, zone) }} as _hw_from,
                case
                    when {{ valid_to }} = lead({{ valid_from }})
                        over (partition by {{ key }} order by {{ valid_from }})
                    then {{ highwater._in_utc(valid_to, end_type, zone) }}
                    else {{ highwater._in_utc(valid_to, end_type, delete_zone) }}
                end as _hw_until
            from {{ table }}
            {% if "dbt_is_deleted" in meta %}
                where coalesce({{ highwater._quote(meta.dbt_is_deleted.name) }}, 'False') <> 'True'
            {% endif %}
        ) as snapshot_rows
    {% endset %}

    {% set snapshot = {
        "name": node.name,
        "columns": highwater._without(all_columns, meta.values() | list),
        "key": key,
        "rows": rows,
    } %}
    {% do highwater._check_snapshot_rows(snapshot) %}
    {{ return(snapshot) }}
{% endmacro %}


{# The columns that dbt added, by their usual names. A snapshot may have renamed them. #}
{% macro _snapshot_meta_columns(node, columns) %}
    {% set renamed = node.config.get("snapshot_meta_column_names") or {} %}
    {% set found = {} %}
    {% for name in [
        "dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_is_deleted"
    ] %}
        {% for column in highwater._named(columns, [renamed.get(name, none) or name]) %}
            {% do found.update({name: column}) %}
        {% endfor %}
    {% endfor %}

    {% for name in ["dbt_valid_from", "dbt_valid_to"] %}
        {% set kind = highwater._kind(found[name].type) if name in found else none %}
        {% if kind not in ["date", "timestamp", "timestamptz"] %}
            {% do highwater._refuse(node.name ~ " has no date or time in " ~ name ~ ".") %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# With no `zone`, a time that has none of its own is in the session's. #}
{% macro _in_utc(value, type, zone) %}
    {% if highwater._kind(type) != "timestamptz" %}
        {% set local_time = "cast(" ~ value ~ " as timestamp(6))" %}
        {% set value = highwater._engine("with_zone", local_time, zone) %}
    {% endif %}
    cast({{ value }} at time zone 'UTC' as timestamp(6))
{% endmacro %}


{% macro _check_snapshot_rows(snapshot) %}
    {% set now = highwater._time_literal(highwater._now()) %}
    {% set doubled %}
        select 1 from {{ snapshot.rows }}
        where _hw_until is null
        group by {{ snapshot.key }}
        having count(*) > 1
    {% endset %}
    {% set undated %}
        select 1 from {{ snapshot.rows }}
        where _hw_from is null or _hw_from > {{ now }} or _hw_until > {{ now }}
    {% endset %}

    {% call highwater._refuse_any() %}
        {% if highwater._has_rows(doubled) %}
            {{ snapshot.name }} has several current rows for one {{ snapshot.key }}.
            Close the extra ones, and import again.
        {% elif highwater._has_rows(undated) %}
            {{ snapshot.name }} has versions with no start, or dated in the future, which no later
            run could follow. Correct them or, if its times are local, give their `timezone`.
        {% endif %}
    {% endcall %}
{% endmacro %}
