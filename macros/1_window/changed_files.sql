{% macro changed_files(glob, columns=none, overlap_days=0) %}
    {% set load = highwater._current_load('changed_files') %}
    {% set format = highwater._file_arguments(glob, columns, overlap_days) %}
    {% if load.probing %}
        {% set load.reads_files = true %}
        {{ return('(select * from ' ~ highwater._literal(glob) ~ ')') }}
    {% endif %}
    {% do highwater._require_files('changed_files') %}

    {% set listing = highwater._list_files(load, glob, overlap_days) %}
    {% set files = listing.files %}
    {% set folders = highwater._folder_columns(glob, files) %}
    {% set types = highwater._declared_types(columns) if columns else listing.types %}
    {% if not listing.matched %}
        {% do load.notes.append('No file matched ' ~ glob ~ '.') %}
    {% endif %}
    {% set load.window_text = load.window_text or '{:,} of {:,} files'.format(files | length, listing.matched) %}

    {% set read = highwater['_read_' ~ format](files, types, columns is not none, folders) if files else {'types': types, 'parts': []} %}
    {% if not read.types %}
        {# With no file and no `columns`, nothing tells what the rows look like. #}
        {% set load.shapeless = true %}
        {{ return('(select 1 where false)') }}
    {% endif %}

    {% set sql = highwater._file_rows(read, folders) %}
    {% if load.live %}
        {% do load.files.append({'pattern': glob, 'files': files, 'rows': sql, 'types': none if columns else read.types}) %}
    {% endif %}
    {{ return(sql) }}
{% endmacro %}


{# Returns the files' format. #}
{% macro _file_arguments(glob, columns, overlap_days) %}
    {% set formats = {'parquet': 'parquet', 'csv': 'csv', 'tsv': 'csv', 'txt': 'csv', 'jsonl': 'json', 'ndjson': 'json', 'json': 'json'} %}
    {% set format = formats.get((glob | string).rsplit('.', 1)[-1] | lower) %}
    {% set problems = [] %}

    {% if not format %}
        {% do problems.append("changed_files cannot tell the format of " ~ glob ~ ". End the pattern in ." ~ formats | join(', .') ~ ".") %}
    {% endif %}
    {% if columns is none and format == 'csv' %}
        {% do problems.append("CSV files need their types declared, such as columns={'id': 'bigint', 'amount': 'decimal(9,2)'}.") %}
    {% elif columns is not none and (columns is not mapping or not columns or columns.values() | reject('string') | list) %}
        {% do problems.append("`columns` is " ~ tojson(columns) ~ ". Give a mapping of names to SQL types, such as {'id': 'bigint'}.") %}
    {% endif %}
    {% if not modules.re.fullmatch('\\d+', overlap_days | string) %}
        {% do problems.append("`overlap_days` is " ~ tojson(overlap_days) ~ ". Give a whole number of days, such as 3.") %}
    {% endif %}
    {% do highwater._refuse_any(problems) %}
    {{ return(format) }}
{% endmacro %}


{% macro _require_files(feature, instead='Load the files into a table first.') %}
    {% if not highwater._engine_has('files') %}
        {% do highwater._refuse(feature ~ " needs DuckDB, because " ~ target.type ~ " cannot read or write files. " ~ instead) %}
    {% endif %}
{% endmacro %}


{# The relation that the model sees. Each part is a reader's `relation`, and a value for the columns that it has. #}
{% macro _file_rows(read, folders) -%}
    {%- set types = dict(read.types) -%}
    {%- for name, type in folders.items() if name | lower not in types | map('lower') -%}
        {%- do types.update({name: type}) -%}
    {%- endfor -%}
    (
    {%- for part in read.parts or [{'relation': "(select '' as _file where false)", 'values': {}}] %}
        {{ 'union all' if not loop.first }}
        select
        {%- for name, type in types.items() %}
            {%- set folder = folders | select('in', [name, name | lower]) | first %}
            {{ part['values'].get(name) or (highwater._folder_value(folder, type) if folder else 'cast(null as ' ~ type ~ ')') }} as {{ adapter.quote(name) }},
        {%- endfor %}
            _file
        from {{ part.relation }}
    {%- endfor %}
    )
{%- endmacro %}
