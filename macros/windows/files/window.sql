{# The SQL that takes the place of a call of changed_files, and what the log must know of it. #}
{% macro _files_window(run, plan, call) %}
    {% do highwater._require_files("changed_files", "Load the files into a table first.") %}
    {% set listing = highwater._list_files(run, plan, call) %}
    {% set paths = listing.files | map(attribute="path") | list %}
    {% set window = {
        "description": highwater._thousands(paths | length)
            ~ " of " ~ highwater._thousands(listing.matched) ~ " files",
        "note": none if listing.matched else "No file matched " ~ call.glob ~ ".",
    } %}

    {% set declared = highwater._declared_types(call.columns) %}
    {% set folders = highwater._folder_fields(call.glob, paths) %}
    {% set layouts = highwater._layouts(call.format, paths, declared) %}
    {% set found = {} if declared else highwater._file_types(listing.known_columns, layouts) %}
    {% set folder_types = highwater._file_types(listing.known_folders, [{"fields": folders}]) %}
    {% if not (declared or found) %}
        {{ return(dict(window, sql="(select 1 where false)", is_shapeless=true)) }}
    {% endif %}
    {% for layout in layouts if declared %}
        {% do highwater._check_layout(layout, declared, folders) %}
    {% endfor %}

    {% set rows = highwater._file_rows(layouts, folders, declared or found, folder_types) %}
    {% set file_columns %}
        {"columns": {{ highwater._json_object(found) }},
        "folders": {{ highwater._json_object(folder_types) }}}
    {% endset %}
    {% set landing = {
        "pattern": call.glob,
        "changed_files": listing.files | selectattr("changed") | list + listing.gone,
        "rows": rows,
        "folders": folder_types | list,
        "file_columns": highwater._one_line(file_columns),
    } %}
    {{ return(dict(window, sql=rows, landing=landing)) }}
{% endmacro %}


{% macro _layouts(format, paths, declared) %}
    {% if not paths %} {{ return([]) }}
    {% elif format == "csv" %} {{ return(highwater._csv_layouts(paths, declared)) }}
    {% elif format == "json" %} {{ return(highwater._json_layouts(paths)) }}
    {% endif %}
    {{ return(highwater._parquet_layouts(paths)) }}
{% endmacro %}


{# The user's `columns`, which are pairs of a name and a type, with the types as DuckDB spells
   them. #}
{% macro _declared_types(columns) %}
    {% if not columns %} {{ return({}) }} {% endif %}
    {% set query %}
        select
            {%- for name, type in columns %}
            cast(null as {{ type }}) as {{ highwater._quote(name) }}{{ "," if not loop.last }}
            {%- endfor %}
    {% endset %}
    {% set types = {} %}
    {% for column in highwater._engine("describe", query) %}
        {% do types.update({column.name: column.type}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}
