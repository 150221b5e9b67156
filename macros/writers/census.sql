{# With deletes='keep', a derive model's input purges old rows, and the groups that lose rows that
   way must keep what they have. The rows that are left cannot tell which groups those are. So a
   census beside the table keeps each group's row count and age, to compare with. #}
{# The census as it is now, staged, or none if the load needs none. #}
{% macro _census(load) %}
    {% if not (load.spec.keeps_purged and load.survey.follows) or load.plan.reads == "nothing" %}
        {{ return(none) }}
    {% endif %}
    {% set stored = highwater._existing_beside(this, "groups") if load.run.table else none %}
    {% set purging = highwater._purging_follows(load.survey.follows, load.shape) %}
    {% set queries = [] %}
    {% for follows in highwater._by_grouping(purging).values() %}
        {% do queries.append(highwater._subquery(highwater._census_of(load, follows, stored))) %}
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


{# A purge takes rows from the oldest groups, where an ordinary delete takes them from any. So a
   group is cut when it has lost rows, and so have most of the groups up to its age. New rows can
   hide a loss: a group whose first row is gone is cut too, if every older one has lost rows. #}
{% macro _census_of(load, follows, stored) %}
    {% set grouping = highwater._literal(highwater._grouping(follows[0])) %}
    {% set stamps = highwater._census_stamps(follows) %}
    {% set times = highwater._group_times(follows[0], load.shape) %}
    {% set stamp_type = stamps[0].sql_type if stamps else "integer" %}
    {% set age_type = times[0].type if times else stamp_type %}
    {% set present = highwater._present_groups(follows, stamps, load.shape) %}
    {% set earlier = highwater._earlier_groups(load, follows[0], stored) %}
    {% set query %}
        with compared as (
            select
                coalesce(present.group_id, earlier.group_id) as group_id,
                coalesce(cast(earlier.age as {{ age_type }}), present.age) as age,
                present.age as present_age,
                present.row_count as present_count,
                present.first_stamp as present_first,
                earlier.row_count as earlier_count,
                earlier.rows_left as earlier_left,
                cast(earlier.first_stamp as {{ stamp_type }}) as earlier_first,
                coalesce(earlier.is_cut, false) as was_cut
            from ({{ present }}) as present
            full join ({{ earlier.sql }}) as earlier on earlier.group_id = present.group_id
        ),

        changed as (
            select
                *,
                coalesce(present_count < earlier_count, present_count is null) as has_lost_rows,
                coalesce(present_first > earlier_first, {{ earlier.is_guess | lower }})
                    as has_lost_first_row,
                coalesce(present_count >= earlier_count, false)
                    and coalesce(present_first <= earlier_first, true) as has_recovered
            from compared
        ),

        ranked as (
            select
                *,
                count(*) over up_to_its_age as group_count,
                {{ highwater._count_if("has_lost_rows") }} over up_to_its_age as loser_count
            from changed
            window up_to_its_age as (partition by was_cut order by age nulls first)
        ),

        judged as (
            select
                *,
                case
                    when was_cut then not has_recovered
                    when has_lost_rows then age is null or loser_count * 2 > group_count
                    else has_lost_first_row and loser_count > 0 and loser_count = group_count - 1
                end as is_cut
            from ranked
        )

        select
            {{ grouping }} as grouped_by,
            group_id,
            case when is_cut or present_count is null then earlier_count else present_count end
                as row_count,
            coalesce(present_count, 0) as rows_left,
            cast(case when is_cut then earlier_first else present_first end as varchar)
                as first_stamp,
            cast(case when is_cut then age else coalesce(present_age, age) end as varchar) as age,
            is_cut,
            coalesce(is_cut and was_cut and present_count > earlier_left, false) as has_grown
        from judged
    {% endset %}
    {{ return(query) }}
{% endmacro %}


{# The follows' stamps, if all have one of the same type. #}
{% macro _census_stamps(follows) %}
    {% set stamps = [] %}
    {% for follow in follows if follow.since %}
        {% do stamps.append(highwater._since_stamp(follow)) %}
    {% endfor %}
    {% set types = stamps | map(attribute="type") | unique | list %}
    {{ return(stamps if stamps | length == follows | length and types | length == 1 else []) }}
{% endmacro %}


{# The inputs' groups. A group's age is the time that it goes by or, with none, its first stamp. #}
{% macro _present_groups(follows, stamps, shape) %}
    {% set columns = highwater._group_columns(follows[0], shape.columns) %}
    {% set times = highwater._group_times(follows[0], shape) %}
    {% set query %}
        select
            {{ highwater._checksum(columns) }} as group_id,
            count(*) as row_count,
            min(_hw_stamp) as first_stamp,
            {{ times[0].quoted if times else "min(_hw_stamp)" }} as age
        from (
            {%- for follow in follows %}
            {{ "union all" if not loop.first }}
            select
                {%- for column, by in zip(columns, follow.by) %}
                cast({{ by.sql }} as {{ column.type }}) as {{ column.quoted }},
                {%- endfor %}
                {{ stamps[loop.index0].sql if stamps else "cast(null as integer)" }} as _hw_stamp
            from {{ follow.input }} as input_rows
            {%- endfor %}
        ) as input_rows
        group by {{ highwater._list(columns) }}
    {% endset %}
    {{ return(query) }}
{% endmacro %}


{# The groups of the last census, as `sql`. A table that has none may have been built before a
   purge. Its groups that the SELECT no longer gives are then taken as purged, which `is_guess`. #}
{% macro _earlier_groups(load, follow, stored) %}
    {% set counted %}
        select * from {{ stored }}
        where grouped_by = {{ highwater._literal(highwater._grouping(follow)) }}
    {% endset %}
    {% if stored and highwater._has_rows(counted) %}
        {{ return({"sql": counted, "is_guess": false}) }}
    {% endif %}

    {% set shape = load.shape %}
    {% set group_id = highwater._checksum(highwater._group_columns(follow, shape.columns)) %}
    {% set gone %}
        select
            group_id,
            cast(null as bigint) as row_count,
            0 as rows_left,
            cast(null as varchar) as first_stamp,
            cast(null as varchar) as age,
            false as is_cut
        from (
            {% if load.run.table %}
                select {{ group_id }} as group_id
                from ({{ highwater._stored_rows(shape, load.run.table) }}) as stored
                except
                select {{ group_id }}
                from ({{ highwater._source_rows(shape, load.reading.whole_sql) }}) as fresh
            {% else %}
                select '' as group_id where false
            {% endif %}
        ) as gone
    {% endset %}
    {{ return({"sql": gone, "is_guess": true}) }}
{% endmacro %}
