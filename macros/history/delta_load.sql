{% macro delta_load(table=none, paths=none, relations=none, origin=none) %}
    {% if not table or not (paths or relations) %}
        {% do highwater._refuse("delta_load needs `table`, and `paths` (Parquet files) or `relations` (tables).") %}
    {% endif %}
    {% set mirror = highwater._find_table(table) %}
    {% do highwater._create_log('load') %}
    {% do highwater._create_log('delta') %}
    {% if not highwater._exists(mirror) %}
        {% do adapter.create_schema(mirror) %}
    {% endif %}

    {% set load = highwater._load_state({'writer': 'delta_load'}, table, mirror, none, running=true) %}
    {% set load.target = mirror if highwater._exists(mirror) else none %}
    {% do highwater._engine('lock', load.relation) %}
    {% set load.last = highwater._last_load(load.relation) %}

    {% set deltas = [] %}
    {% for path in ([paths] if paths is string else paths or []) %}
        {% do highwater._require_files('`paths`', 'Pass `relations`, to load from tables.') %}
        {% for file in highwater._matching_files(path, literal=true) or highwater._matching_files(path, literal=false) %}
            {% do deltas.append(highwater._verify_delta(highwater._open_delta_file(file))) %}
        {% else %}
            {% do highwater._refuse("there is no file " ~ path ~ ". A path is relative to where dbt runs.") %}
        {% endfor %}
    {% endfor %}
    {% for name in ([relations] if relations is string else relations or []) %}
        {% do deltas.append(highwater._verify_delta(highwater._open_delta_table(name))) %}
    {% endfor %}
    {% do highwater._check_origins(load, mirror, deltas, origin) %}

    {% do highwater._apply_deltas(load, mirror, deltas) %}
    {% do highwater._log_deltas(load, deltas) %}
    {% set load.mode = 'incremental' if load.target else 'initial' %}
    {% set load.window_text = deltas | length ~ (' delta' if deltas | length == 1 else ' deltas') %}
    {% set gaps = highwater._gaps(mirror) %}
    {% if gaps | selectattr('surplus') | list %}
        {% do highwater._refuse(highwater._describe_gaps(mirror, gaps)) %}
    {% elif gaps %}
        {% do load.notes.append(highwater._describe_gaps(mirror, gaps)) %}
    {% endif %}
    {% do highwater._log_load(load, mirror) %}
    {% do adapter.commit() %}
{% endmacro %}


{# One merge for all the deltas. A version is known by its checksum and start, and can only ever close. #}
{% macro _apply_deltas(load, mirror, deltas) %}
    {% set columns = highwater._mirror_columns(mirror, highwater._history_columns(mirror) if load.target else [], deltas) %}
    {% set names = highwater._list(columns) %}

    {% set versions %}
        select {{ names }} from (
            select *, row_number() over (partition by checksum, from_ts order by until_ts nulls last) as _hw_place
            from (
            {%- for delta in deltas %}
                {{ 'union all' if not loop.first }}
                select {{ highwater._project(highwater._align(delta.columns | selectattr('filled'), columns, none), 'source') }} from {{ delta.rows }} as delta
            {%- endfor %}
            ) as copies
        ) as numbered
        where _hw_place = 1
    {% endset %}

    {% if not load.target %}
        {# What the log says of a dropped table no longer holds. #}
        {% do highwater._run('delete from ' ~ highwater._log_table('delta') ~ ' where relation = ' ~ highwater._literal(load.relation)) %}
        {% do highwater._run('create table ' ~ mirror ~ ' as ' ~ versions) %}
        {% do adapter.cache_added(mirror) %}
        {% do highwater._engine('create_index', mirror, 'checksum, from_ts') %}
        {% do load.counts.update({'inserted': highwater._count_rows('select 1 from ' ~ mirror)}) %}
    {% else %}
        {% set same = 'stored.checksum = versions.checksum and stored.from_ts = versions.from_ts' %}
        {% set closes = 'stored.until_ts is null and versions.until_ts is not null' %}
        {% set query %}
            select
                {{ highwater._count_if('stored.checksum is null') }} as inserted,
                {{ highwater._count_if('stored.checksum is not null and ' ~ closes) }} as updated
            from ({{ versions }}) as versions left join {{ mirror }} as stored on {{ same }}
        {% endset %}
        {% do load.counts.update(highwater._query(query)[0]) %}

        {% do highwater._alter_table(mirror, columns) %}
        {% set merge %}
            merge into {{ mirror }} as stored using ({{ versions }}) as versions on {{ same }}
            when matched and {{ closes }} then update set until_ts = versions.until_ts
            when not matched then insert ({{ names }}) values ({{ highwater._list(columns, 'versions.') }})
        {% endset %}
        {% do highwater._run(merge) %}
    {% endif %}
    {% do load.counts.update({'read': deltas | sum(attribute='manifest.row_count')}) %}
{% endmacro %}


{# Columns that hold every delta's values. One that is all NULL in a delta has no say in its type. #}
{% macro _mirror_columns(mirror, stored, deltas) %}
    {% set offered = {} %}
    {% for column in deltas | sum(attribute='columns', start=[]) %}
        {% set earlier = offered.get(column.name) %}
        {% if not earlier or (column.filled and not earlier.filled) %}
            {% do offered.update({column.name: column}) %}
        {% elif column.filled %}
            {% do offered.update({column.name: dict(highwater._align([column], [earlier], none)[0], filled=true)}) %}
        {% endif %}
    {% endfor %}
    {% set stored_names = stored | map(attribute='name') | list %}
    {% for name in offered.values() | rejectattr('filled') | map(attribute='name') | select('in', stored_names) | list %}
        {% do offered.pop(name) %}
    {% endfor %}
    {{ return(highwater._align(offered.values(), stored, mirror)) }}
{% endmacro %}


{# All of a mirror's deltas come from one table, and from one life of it. #}
{% macro _check_origins(load, mirror, deltas, origin) %}
    {% set earlier = highwater._query(
        'select origin, origin_start from ' ~ highwater._log_table('delta') ~ ' where relation = ' ~ highwater._literal(load.relation) ~ ' limit 1'
    ) if load.target else [] %}
    {% set first = earlier[0] if earlier else deltas[0].manifest %}

    {% for delta in deltas %}
        {% set found = delta.manifest %}
        {% set expected = (origin or mirror.identifier) | lower %}
        {% if expected not in [found.origin | lower, found.origin.split('.')[-1] | lower] %}
            {% do highwater._refuse(
                delta.name ~ " belongs to another table, " ~ found.origin ~ ". Check the arguments, or to mirror that table as "
                ~ mirror.identifier ~ ", pass origin: " ~ found.origin ~ "."
            ) %}
        {% elif (found.origin, found.origin_start) != (first.origin, first.origin_start | string) %}
            {% do highwater._refuse(
                delta.name ~ " belongs to another table: " ~ found.origin ~ ", begun " ~ found.origin_start ~ ", while the other deltas of "
                ~ load.model ~ " are of " ~ first.origin ~ ", begun " ~ first.origin_start ~ ". Load it into a table of its own."
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _log_deltas(load, deltas) %}
    {% set insert %}
        insert into {{ highwater._log_table('delta') }} (
            relation, invocation_id, loaded_at, delta, origin, origin_start, covers_from, covers_until,
            events_before, events_through, row_count, checksum
        ) values
        {%- for delta in deltas %}{% set manifest = delta.manifest %}
        (
            {{ highwater._literal(load.relation) }}, '{{ invocation_id }}', {{ highwater._time_literal(load.started_at) }},
            {{ highwater._literal(delta.name) }}, {{ highwater._literal(manifest.origin) }},
            {% for name in ['origin_start', 'covers_from', 'covers_until'] %}{{ highwater._time_literal(manifest[name]) }}, {% endfor %}
            {% for name in ['events_before', 'events_through', 'row_count'] %}{{ highwater._literal(manifest[name]) }}, {% endfor %}
            {{ highwater._literal(manifest.checksum) }}
        ){{ ',' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% do highwater._run(insert) %}
{% endmacro %}
