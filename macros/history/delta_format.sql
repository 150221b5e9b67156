{# A delta is rows of history and a manifest, a JSON object. A Parquet file keeps the manifest in its
   metadata; a table, in a second table beside it. An open delta is {name, manifest, rows}. #}

{# Adds the row count, and a checksum of the rows in any order and of the rest of the manifest. #}
{% macro _with_checksum(manifest, rows, columns) %}
    {% set part = highwater._engine('hex_to_integer', 'substr(' ~ highwater._checksum(columns) ~ ', 1, 15)') %}
    {% set found = highwater._query('select count(*) as row_count, sum(cast(' ~ part ~ ' as decimal(38, 0))) as total from ' ~ rows ~ ' as delta')[0] %}
    {% set summed = dict(manifest, row_count=found.row_count, checksum=found.total | int) %}
    {{ return(dict(summed, checksum=local_md5(tojson(summed, sort_keys=true)))) }}
{% endmacro %}


{# Returns the delta with its `columns`, each `filled` if it has a value, or refuses it. #}
{% macro _verify_delta(delta) %}
    {% if delta.manifest is not mapping or 'format_version' not in delta.manifest %}
        {% do highwater._refuse(delta.name ~ " is not a delta, or is damaged: it has no manifest. Export it again with highwater.delta_export.") %}
    {% elif delta.manifest.format_version != 1 %}
        {% do highwater._refuse(delta.name ~ " has format version " ~ delta.manifest.format_version ~ ", and this release reads version 1. Upgrade highwater.") %}
    {% endif %}

    {% set columns = highwater._align([], highwater._engine('describe', 'select * from ' ~ delta.rows ~ ' as delta'), none) %}
    {% set found = highwater._with_checksum(delta.manifest, delta.rows, columns) %}
    {% if found != delta.manifest %}
        {% do highwater._refuse(
            delta.name ~ " is damaged: its " ~ found.row_count ~ " rows do not match the row count (" ~ delta.manifest.row_count
            ~ ") and checksum in its manifest. Export it again."
        ) %}
    {% endif %}

    {% set query %}
        select {% for column in columns %}count({{ column.quoted }}) > 0 as {{ column.quoted }}{{ ', ' if not loop.last }}{% endfor %} from {{ delta.rows }} as delta
    {% endset %}
    {% for column, filled in zip(columns, highwater._query(query)[0].values()) %}
        {% do column.update({'filled': filled}) %}
    {% endfor %}
    {{ return(dict(delta, columns=columns)) }}
{% endmacro %}


{# Types that Parquet would round are written as text, and named in the metadata. #}
{% macro _as_text_in_parquet(type) %}
    {{ return(modules.re.fullmatch('(U?HUGEINT|INTERVAL|BIT|BIGNUM|TIME WITH TIME ZONE)(\\[\\d*\\])*', type) is not none) }}
{% endmacro %}


{% macro _write_delta_file(path, rows, columns, manifest) %}
    {% do highwater._require_files('`path`', 'Pass `relation`, to export into a table.') %}
    {% if highwater._matching_files(path, literal=true) and not highwater._open_delta_file(path).manifest %}
        {% do highwater._refuse(path ~ " exists and is not a delta, so it is not replaced. Give `path` another name.") %}
    {% endif %}
    {% set select, types = [], {} %}
    {% for column in columns %}
        {% set as_text = highwater._as_text_in_parquet(column.type) %}
        {% if not as_text and modules.re.search('\\b(U?HUGEINT|INTERVAL)\\b', column.type) %}
            {% do highwater._refuse("Parquet would round the column " ~ column.name ~ ", a " ~ column.type ~ ". Export to a `relation`, or store it as JSON.") %}
        {% endif %}
        {% do select.append('cast(' ~ column.quoted ~ ' as varchar) as ' ~ column.quoted if as_text else column.quoted) %}
        {% do types.update({column.name: column.type}) if as_text %}
    {% endfor %}
    {% set copy %}
        copy (select {{ select | join(', ') }} from ({{ rows }}) order by from_ts, checksum) to {{ highwater._literal(path) }} (
            format parquet, compression zstd,
            kv_metadata {highwater_delta: {{ highwater._literal(tojson(manifest)) }}, highwater_types: {{ highwater._literal(tojson(types)) }}}
        )
    {% endset %}
    {% do highwater._run(copy) %}
    {{ return(highwater._open_delta_file(path)) }}
{% endmacro %}


{% macro _open_delta_file(path) %}
    {% set file, metadata = highwater._path_list([path]), {} %}
    {% for row in highwater._query('select decode(key) as key, try(decode(value)) as value from parquet_kv_metadata(' ~ file ~ ')') %}
        {% do metadata.update({row.key: fromjson(row.value or '', none)}) %}
    {% endfor %}
    {% set casts = [] %}
    {% for name, type in (metadata.highwater_types or {}).items() if highwater._as_text_in_parquet(type) %}
        {% do casts.append('cast(' ~ adapter.quote(name) ~ ' as ' ~ type ~ ') as ' ~ adapter.quote(name)) %}
    {% endfor %}
    {{ return({
        'name': path,
        'manifest': metadata.highwater_delta,
        'rows': '(select *' ~ (' replace (' ~ casts | join(', ') ~ ')' if casts else '') ~ ' from read_parquet(' ~ file ~ ', hive_partitioning = false))',
    }) }}
{% endmacro %}


{% macro _delta_tables(name) %}
    {% set rows = highwater._find_table(name, models=false) %}
    {{ return((rows, rows.incorporate(path={'identifier': rows.identifier ~ '__manifest'}))) }}
{% endmacro %}


{% macro _write_delta_table(name, sql, manifest) %}
    {% set rows, manifest_table = highwater._delta_tables(name) %}
    {% if highwater._exists(rows) and not highwater._exists(manifest_table) %}
        {% do highwater._refuse(rows ~ " exists and is not a delta, so it is not replaced. Give `relation` another name.") %}
    {% endif %}
    {% do adapter.create_schema(rows) %}
    {% for relation, query in [(manifest_table, 'select cast(' ~ highwater._literal(tojson(manifest)) ~ ' as varchar) as manifest'), (rows, sql)] %}
        {% do highwater._run('drop table if exists ' ~ relation) %}
        {% do highwater._run('create table ' ~ relation ~ ' as ' ~ query) %}
    {% endfor %}
    {{ return({'name': name, 'manifest': manifest, 'rows': '(select * from ' ~ rows ~ ')'}) }}
{% endmacro %}


{% macro _open_delta_table(name) %}
    {% set rows, manifest_table = highwater._delta_tables(name) %}
    {% if not highwater._exists(rows) or not highwater._exists(manifest_table) %}
        {% do highwater._refuse("the delta " ~ name ~ " needs two tables, " ~ rows ~ " and " ~ manifest_table ~ ", and one is missing.") %}
    {% endif %}
    {% set found = highwater._query('select manifest from ' ~ manifest_table) %}
    {{ return({'name': name, 'manifest': found and fromjson(found[0].manifest, none), 'rows': '(select * from ' ~ rows ~ ')'}) }}
{% endmacro %}
