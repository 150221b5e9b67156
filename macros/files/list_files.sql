{# Lists a landing zone without opening a file. Returns `files`, those to read; `matched`, the count
   of all; and `types`, the columns that earlier files had. #}
{% macro _list_files(load, glob, overlap_days) %}
    {% set log = highwater._log_table('file') %}
    {% set logged = load.target and not load.unit_test and (load.live or highwater._exists(log)) %}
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
            {%- else %}null{% endif %} as types
        from compared
    {% endset %}
    {% set listing = highwater._rows(query)[0] %}

    {% if listing.matched and not listing.dated and (overlap_days | int or load.mode == 'backfill') %}
        {% do highwater._refuse("overlap_days and backfills choose files by the date in their path, such as dt=2024-01-31, and no file under " ~ glob ~ " has one.") %}
    {% endif %}
    {{ return({'matched': listing.matched, 'files': listing.files or [], 'types': fromjson(listing.types or '{}')}) }}
{% endmacro %}


{# The files as a list for DuckDB's readers, which would take * ? and [ in a name for a pattern. #}
{% macro _path_list(paths) %}
    {% set text = paths | join('\x00') | replace("'", "''") %}
    {{ return("['" ~ modules.re.sub('([*?\\[])', '[\\1]', text) | replace('\x00', "', '") ~ "']") }}
{% endmacro %}


{# A column for each `key=value` folder, in the pattern or the paths: a date or text, by its values. #}
{% macro _folder_columns(glob, files) %}
    {% set fixed = modules.re.match('([^*?\\[]*/)?', glob).group(0) %}
    {% set text = '/' ~ files | join('\n/', attribute='path') | replace(fixed, '') if files else '' %}
    {% set folders = {} %}
    {% for key in modules.re.findall('(?<=/)(\\w+)=[^/\\n]*(?=/)', '/' ~ glob ~ '\n' ~ text) | unique %}
        {% set undated = modules.re.search('/' ~ key ~ '=(?!\\d{4}-\\d\\d-\\d\\d/)', text if key ~ '=' not in fixed else '/' ~ fixed) %}
        {% do folders.update({key: 'VARCHAR' if undated else 'DATE' if files else '"NULL"'}) %}
    {% endfor %}
    {{ return(folders) }}
{% endmacro %}


{% macro _folder_value(key, type) -%}
    cast(url_decode(nullif(regexp_extract('/' || _file, '.*/{{ key }}=([^/]*)/', 1), '')) as {{ type }})
{%- endmacro %}
