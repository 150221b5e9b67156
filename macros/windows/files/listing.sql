{# Lists a landing zone without opening a file. Returns:
     files                         those to read
     gone                          those that were loaded and are missing, if their rows now go
     matched                       the count of all
     has_late_file                 a new or changed one sorts before one that is loaded
     known_headers, known_keys     see headers.sql
     known_columns, known_folders  the types that earlier files had, by name #}
{% macro _list_files(run, plan, call) %}
    {% set log = highwater._log_table("file") %}
    {% set has_log = run.table and not run.is_unit_test and highwater._exists(log) %}
    {% set named = modules.re.findall("(?<![^/\\\\])[_.][^/\\\\]*", call.glob) %}
    {% set is_wanted %}
        {% if run.is_empty %} place = 1
        {% elif plan.reads == "range" %}
            {% set start = highwater._parse_time(run.options.backfill.start, "from") %}
            {% set end = highwater._parse_time(run.options.backfill.end, "until") %}
            day >= date '{{ start[:10] }}' and day < {{ highwater._time_literal(end) }}
        {% elif plan.reads == "everything" or not plan.is_trusted %} true
        {% elif call.overlap_days %} changed or day > last_day - {{ call.overlap_days }}
        {% else %} changed
        {% endif %}
    {% endset %}
    {% set query %}
        with logged as (
            {% if has_log %}
                select * from {{ log }} where relation = {{ highwater._literal(run.logged_name) }}
            {% else %}
                select
                    '' as pattern, '' as path, 0 as size_bytes, null::timestamp as modified_at,
                    0 as load_number, '' as file_columns
                where false
            {% endif %}
        ),

        loaded as (
            select
                path,
                arg_max_null(size_bytes, load_number) as loaded_size,
                arg_max_null(modified_at, load_number) as loaded_time,
                arg_max(pattern, load_number) as loaded_by
            from logged
            group by path
        ),

        latest as (
            select arg_max(file_columns, load_number) as known
            from logged
            where pattern = {{ highwater._literal(call.glob) }}
        ),

        listed as (
            select
                _file as path,
                size as size_bytes,
                timezone('UTC', last_modified) as modified_at,
                {{ highwater._path_date(call) }} as day
            from read_blob({{ highwater._literal(call.glob) }}) as files (_file)
            -- As in Spark, names such as _temporary and .crc are hidden, unless they are asked for.
            where [] = [
                part
                for part in split({{ highwater._own_path(call.glob) }}, '/')
                if regexp_matches(part, '^(\.|_[^=]*$)')
                    {%- for name in named %}
                    and not part glob {{ highwater._literal(name) }}
                    {%- endfor %}
            ]
        ),

        compared as (
            select
                *,
                size_bytes is distinct from loaded_size
                    -- Before version 2, DuckDB gives a file's time in whole seconds.
                    or not (
                        date_trunc('second', modified_at) = loaded_time
                        or modified_at in (loaded_time, date_trunc('second', loaded_time))
                    ) as changed,
                loaded_size is not null as was_loaded,
                max(day) filter (day <= date '{{ run.started_at[:10] }}') over () as last_day,
                row_number() over (order by path desc) as place
            from listed
            left join loaded using (path)
            {% if call.format == "parquet" %} where size_bytes > 0 or was_loaded {% endif %}
        )

        select
            count(*) as matched,
            count(day) as dated,
            min(path) filter (day is null) as undated,
            min(path) filter (size_bytes = 0 and loaded_size > 0) as emptied,
            min(path) filter (changed) < max(path) filter (not changed) as has_late_file,
            bool_or(
                changed and modified_at = date_trunc('second', timezone('UTC', current_timestamp))
            ) as has_fresh_file,
            to_json(
                list(
                    struct_pack(path, size_bytes, modified_at, day, changed, was_loaded)
                    order by path
                ) filter ({{ is_wanted }})
            )::varchar as files,
            {% if plan.infers_deletes %}
                (
                    select to_json(list(struct_pack(path)))::varchar
                    from loaded
                    anti join listed using (path)
                    where loaded_size is not null
                        and loaded_by = {{ highwater._literal(call.glob) }}
                ) as gone,
            {% endif %}
            (select known from latest) as known,
            -- Not every dbt keeps the order of an object's keys.
            (select to_json(json_keys(known, '$.columns'))::varchar from latest) as column_order,
            (select to_json(json_keys(known, '$.folders'))::varchar from latest) as folder_order
        from compared
    {% endset %}
    {% set listing = highwater._query(query)[0] %}

    {% set needs_dates = call.overlap_days or plan.reads == "range" %}
    {% call highwater._refuse_any() %}
        {% if needs_dates and listing.matched and not listing.dated %}
            overlap_days and backfills choose files by the date in their path, such as
            dt=2024-01-31, and no file under {{ call.glob }} has one.
        {% elif call.date_column and listing.undated %}
            {{ listing.undated }} has no date in its path for `date_column`. Rename it, or narrow
            the pattern. A date with its year last needs `date_format`, such as '%m-%d-%Y'.
        {% elif listing.emptied and call.format != "csv" %}
            {{ listing.emptied }} was loaded and is now empty, so it is cut short.
            Send it again whole, or remove it.
        {% endif %}
    {% endcall %}

    {% if listing.has_fresh_file %}
        {# Written again within this second, the file would look unchanged ever after. #}
        {% do highwater._run("select sleep_ms(1000 - epoch_ms(current_timestamp) % 1000)") %}
    {% endif %}

    {% set known = fromjson(listing.known or "{}") %}
    {{ return({
        "files": fromjson(listing.files or "[]"),
        "gone": fromjson(listing.gone or "[]"),
        "matched": listing.matched,
        "has_late_file": listing.has_late_file,
        "known_headers": known.get("headers", []),
        "known_keys": known.get("keys", {}),
        "known_columns": highwater._in_order(known.get("columns"), listing.column_order),
        "known_folders": highwater._in_order(known.get("folders"), listing.folder_order),
    }) }}
{% endmacro %}


{% macro _in_order(types, names_as_json) %}
    {% set ordered = {} %}
    {% for name in fromjson(names_as_json or "[]") %}
        {% do ordered.update({name: types[name]}) %}
    {% endfor %}
    {{ return(ordered) }}
{% endmacro %}
