{# Lists a landing zone without opening a file. Returns `files`, those to read; `matched`, the count
   of all; and `known`, the columns and folders that earlier files had. #}
{% macro _list_files(load, glob, overlap_days) %}
    {% set log = highwater._log_table('file') %}
    {% set logged = load.target and not load.unit_test and (load.running or highwater._exists(log)) %}
    {% set own = 'relation = ' ~ highwater._literal(load.relation) %}
    {% set fixed = modules.re.match('([^*?\\[]*/)?', glob).group(0) %}

    {% set wanted = 'true' if load.whole or not load.trusted else 'changed' %}
    {% if load.trial and flags.EMPTY %}
        {% set wanted = 'place = 1' %}
    {% elif load.mode == 'backfill' %}
        {% set start, end = highwater._parse_time(load.options.backfill['from'], 'from'), highwater._parse_time(load.options.backfill['until'], 'until') %}
        {% set wanted = "day >= date '" ~ start.date() ~ "' and day < " ~ highwater._time_literal(end) %}
    {% elif overlap_days | int %}
        {% set wanted = wanted ~ ' or day > last_day - ' ~ overlap_days %}
    {% endif %}

    {% set query %}
        with listed as (
            select
                filename as path, size as size_bytes, timezone('UTC', last_modified) as modified_at,
                try_cast(regexp_replace(
                    regexp_extract(substr(filename, {{ fixed | length + 1 }}), '\d{4}(-|/month=)\d\d?(-|/day=)\d\d?'), '/\w+=', '-', 'g'
                ) as date) as day
            from read_blob({{ highwater._literal(glob) }})
        ),
        compared as (
            select
                listed.*,
                {% if logged -%}
                (path, size_bytes, modified_at) not in (
                    select (path, arg_max(size_bytes, load_number), arg_max(modified_at, load_number)) from {{ log }} where {{ own }} group by path
                )
                {%- else %}true{% endif %} as changed,
                max(day) filter (day <= date '{{ load.started_at.date() }}') over () as last_day,
                row_number() over (order by path desc) as place
            from listed
        )
        select
            count(*) as matched,
            count(day) as dated,
            list({'path': path, 'size_bytes': size_bytes, 'modified_at': modified_at, 'day': day, 'changed': changed} order by path)
                filter ({{ wanted }}) as files,
            {% if logged -%}
            (select arg_max(file_columns, load_number) from {{ log }} where {{ own }} and pattern = {{ highwater._literal(glob) }})
            {%- else %}null{% endif %} as known
        from compared
    {% endset %}
    {% set listing = highwater._query(query)[0] %}

    {% if listing.matched and not listing.dated and (overlap_days | int or load.mode == 'backfill') %}
        {% do highwater._refuse("overlap_days and backfills choose files by the date in their path, such as dt=2024-01-31, and no file under " ~ glob ~ " has one.") %}
    {% endif %}
    {{ return({'matched': listing.matched, 'files': listing.files or [], 'known': fromjson(listing.known or '{}')}) }}
{% endmacro %}
