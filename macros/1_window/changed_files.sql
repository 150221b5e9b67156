{% macro changed_files(glob, columns=none, overlap_days=0) %}
    {% set load = highwater._current_load('changed_files') %}
    {% set format = highwater._file_arguments(glob, columns, overlap_days) %}
    {% if load.probing %}
        {% set load.reads_files = true %}
        {{ return('(select * from ' ~ highwater._literal(glob) ~ ')') }}
    {% endif %}
    {% do highwater._require_files('changed_files', 'Load the files into a table first.') %}

    {% set listing = highwater._list_files(load, glob, overlap_days) %}
    {% set paths = listing.files | map(attribute='path') | list %}
    {% if not listing.matched %}
        {% do load.notes.append('No file matched ' ~ glob ~ '.') %}
    {% endif %}
    {% set load.window_text = load.window_text or '{:,} of {:,} files'.format(paths | length, listing.matched) %}

    {% set declared = highwater._declared_types(columns) if columns else {} %}
    {% set folders = highwater._folder_fields(glob, paths) %}
    {% set layouts = highwater['_' ~ format ~ '_layouts'](paths, declared) if paths else [] %}
    {% set known = {
        'columns': {} if declared else highwater._file_types(listing.known.get('columns', {}), layouts),
        'folders': highwater._file_types(listing.known.get('folders', {}), [{'fields': folders}]),
    } %}
    {% if not (declared or known.columns) %}
        {# With no file and no `columns`, nothing tells what the rows look like. #}
        {% set load.shapeless = true %}
        {{ return('(select 1 where false)') }}
    {% endif %}

    {% for layout in layouts if declared %}
        {% do highwater._check_layout(layout, declared, folders) %}
    {% endfor %}
    {% set rows = highwater._file_rows(layouts, folders, declared or known.columns, known.folders) %}
    {% do load.files.append({'pattern': glob, 'files': listing.files, 'rows': rows, 'known': known}) %}
    {{ return(rows) }}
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
