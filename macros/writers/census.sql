{# With deletes='keep', a derive model's input purges old rows, and the groups that lose rows that
   way must keep what they have. The rows that are left cannot tell which groups those are. So a
   census beside the table keeps each group's row count and first stamp, to compare with. #}
{# The census as it is now, staged, or none if the load needs none. #}
{% macro _census(load) %}
    {% if not (load.spec.keeps_purged and load.survey.follows) or load.plan.reads == "nothing" %}
        {{ return(none) }}
    {% endif %}
    {% set stored = highwater._existing_beside(this, "groups") if load.run.table else none %}
    {% set queries = [] %}
    {% for follow in highwater._purging_follows(load.survey.follows, load.shape) %}
        {% do queries.append(highwater._subquery(highwater._census_of(load, follow, stored))) %}
    {% endfor %}
    {{ return(highwater._step(load.workspace, "census", queries | join(" union all "), "table")) }}
{% endmacro %}


{# The inputs that are taken to purge: those with a watermark, if any has one, and of those the ones
   that are followed by a time, if any is. #}
{% macro _purging_follows(follows, shape) %}
    {% set candidates = follows | selectattr("since") | list or follows %}
    {% set by_time = [] %}
    {% for follow in candidates if highwater._group_times(follow, shape) %}
        {% do by_time.append(follow) %}
    {% endfor %}
    {{ return(by_time or candidates) }}
{% endmacro %}


{% macro _group_times(follow, shape) %}
    {% set columns = highwater._group_columns(follow, shape.columns) %}
    {{ return(columns | selectattr("kind", "in", ["date", "timestamp", "timestamptz"]) | list) }}
{% endmacro %}


{# A group is cut once it is gone, or has lost rows while it held the input's oldest. It stays so
   unless all its rows come back. #}
{% macro _census_of(load, follow, stored) %}
    {% set stamp = highwater._since_stamp(follow) if follow.since else none %}
    {% set stamp_type = stamp.sql_type if stamp else "integer" %}
    {% set has_age = stamp or highwater._group_times(follow, load.shape) %}
    {% set held_oldest = "is_oldest or earlier_stamp <= horizon" if has_age else "true" %}
    {% set query %}
        select
            '{{ follow.id }}' as input,
            group_id,
            case when is_cut then earlier_count else present_count end as row_count,
            case when is_cut then earlier_first else cast(present_first as varchar) end
                as first_stamp,
            is_cut
        from (
            select
                *,
                coalesce(
                    case
                        when present_count is null then true
                        when was_cut is null then is_unseen_purge and is_oldest
                        when was_cut then not coalesce(
                            present_count >= earlier_count
                            and coalesce(present_first <= earlier_stamp, present_first is null),
                            false
                        )
                        when present_count < earlier_count then {{ held_oldest }}
                        else earlier_stamp < horizon and is_any_gone
                    end,
                    false
                ) as is_cut
            from (
                select
                    coalesce(present.group_id, earlier.group_id) as group_id,
                    present.row_count as present_count,
                    present.first_stamp as present_first,
                    present.is_oldest,
                    earlier.row_count as earlier_count,
                    earlier.first_stamp as earlier_first,
                    cast(earlier.first_stamp as {{ stamp_type }}) as earlier_stamp,
                    earlier.is_cut as was_cut,
                    min(present.first_stamp) over () as horizon,
                    bool_or(present.group_id is null and not earlier.is_cut) over () as is_any_gone,
                    bool_and(earlier.row_count is null) over ()
                        and bool_or(earlier.is_cut) over () as is_unseen_purge
                from ({{ highwater._present_groups(follow, stamp, load.shape) }}) as present
                full join ({{ highwater._earlier_groups(load, follow, stored) }}) as earlier
                    on earlier.group_id = present.group_id
            ) as compared
        ) as judged
    {% endset %}
    {{ return(query) }}
{% endmacro %}


{# The input's groups. Those that hold its first stamp, or its earliest time, are the oldest. #}
{% macro _present_groups(follow, stamp, shape) %}
    {% set columns = highwater._group_columns(follow, shape.columns) %}
    {% set times = highwater._group_times(follow, shape) %}
    select
        {{ highwater._checksum(columns) }} as group_id,
        _hw_rows as row_count,
        _hw_first as first_stamp,
        {% for column in times[:1] %}
            {{ column.quoted }} = min({{ column.quoted }}) over () or
        {% endfor %}
        _hw_first = min(_hw_first) over () as is_oldest
    from
        (
            select
                {%- for column, by in zip(columns, follow.by) %}
                    cast({{ by.sql }} as {{ column.type }}) as {{ column.quoted }},
                {%- endfor %}
                count(*) as _hw_rows,
                min({{ stamp.sql if stamp else "cast(null as integer)" }}) as _hw_first
            from {{ follow.input }} as {{ highwater._quote(follow.name) }}
            group by {{ range(1, columns | length + 1) | join(", ") }}
        ) as grouped
{% endmacro %}


{# The groups of the last census. A table that has none yet may have been built before a purge: its
   groups that the SELECT no longer gives count as cut. #}
{% macro _earlier_groups(load, follow, stored) %}
    {% set counted = "select 1 from " ~ stored ~ " where input = '" ~ follow.id ~ "'" %}
    {% set group_id = highwater._checksum(highwater._group_columns(follow, load.shape.columns)) %}
    {% if stored and highwater._has_rows(counted) %}
        select group_id, row_count, first_stamp, is_cut
        from {{ stored }}
        where input = '{{ follow.id }}'
    {% else %}
        select
            group_id,
            cast(null as bigint) as row_count,
            cast(null as varchar) as first_stamp,
            true as is_cut
        from
            (
                {% if load.run.table %}
                    select {{ group_id }} as group_id
                    from ({{ highwater._stored_rows(load.shape, load.run.table) }}) as stored
                    except
                    select {{ group_id }}
                    from ({{ highwater._source_rows(load.shape, load.reading.whole_sql) }}) as fresh
                {% else %}select '' as group_id where false
                {% endif %}
            ) as gone
    {% endif %}
{% endmacro %}
