{# The SQL that takes the place of a call of changed_files, and what the log must know of it. #}
{% macro _files_window(run, plan, call) %}
    {% do highwater._require_files("changed_files", "Load the files into a table first.") %}
    {% set listing = highwater._list_files(run, plan, call) %}
    {% set paths = listing.files | map(attribute="path") | list %}
    {% set for_spark = " If that names folders, add /*.parquet." if call.format == "parquet" %}
    {% set window = {
        "description": highwater._thousands(paths | length)
            ~ " of " ~ highwater._thousands(listing.matched) ~ " files",
        "note": none if listing.matched else "No file matched " ~ call.glob ~ "." ~ for_spark,
    } %}

    {% set declared = highwater._declared_types(call.columns) %}
    {% set by_name = dict(zip(highwater._match_names(declared | list), declared.values())) %}
    {% set folders = highwater._folder_fields(call, paths, by_name) %}
    {% if paths and call.glob.lower().endswith(".gz") %}
        {% do highwater._check_gzip_ends(paths, call.encoding) %}
    {% endif %}
    {% if not paths %} {% set layouts = [] %}
    {% elif call.format == "csv" %} {% set layouts = highwater._csv_layouts(paths, by_name, call) %}
    {% elif call.format == "json" %}
        {% set layouts = highwater._json_layouts(paths, by_name, call.records) %}
    {% else %} {% set layouts = highwater._parquet_layouts(paths) %}
    {% endif %}
    {% set found = {} if declared else highwater._file_types(listing.known_columns, layouts) %}
    {% set folder_types = highwater._file_types(listing.known_folders, [{"fields": folders}]) %}
    {% if not (declared or found) %}
        {{ return(dict(window, sql="(select 1 where false)", is_shapeless=true)) }}
    {% endif %}

    {# It is not among the logged folders, so that it goes when the argument does. #}
    {% set dated = {call.date_column: "DATE"} if call.date_column else {} %}
    {% for name in dated %}
        {% do folders.append({"name": name, "type": "DATE", "sql": highwater._path_date(call)}) %}
    {% endfor %}
    {% set path_types = dict(folder_types, **dated) %}

    {% set keys = listing.known_keys %}
    {% if declared and paths and call.format == "json" %}
        {% set keys = highwater._check_keys(layouts[0], by_name, keys) %}
    {% endif %}
    {% set headers = highwater._headers_seen(listing.known_headers, layouts) if declared else [] %}
    {% set readable = [] %}
    {% for layout in layouts %}
        {% if declared %}
            {% do highwater._check_header(layout, by_name, folders, headers) %}
        {% endif %}
        {% if call.format == "parquet" %} {% do readable.append(layout) %}
        {% else %} {% do readable.append(highwater._respelled(layout, by_name, call)) %}
        {% endif %}
    {% endfor %}

    {% set rows = highwater._file_rows(readable, folders, declared or found, path_types) %}
    {% set file_columns %}
        {"columns": {{ highwater._json_object(found) }},
        "folders": {{ highwater._json_object(folder_types) }},
        {% if keys %} "keys": {{ tojson(keys) }}, {% endif %}
        "headers": {{ tojson(headers) }}}
    {% endset %}
    {% set changed = listing.files | selectattr("changed") | list %}
    {% set landing = {
        "pattern": call.glob,
        "changed_files": changed + listing.gone,
        "resent_paths": changed | selectattr("was_loaded") | map(attribute="path") | list,
        "has_late_file": listing.has_late_file,
        "rows": rows,
        "folders": path_types | list,
        "file_columns": highwater._one_line(file_columns),
    } %}
    {{ return(dict(window, sql=rows, landing=landing)) }}
{% endmacro %}


{# The types in the user's `columns`, by name, as DuckDB spells them. #}
{% macro _declared_types(columns) %}
    {% set query %}
        select
            {%- for name, type in columns %}
            cast(null as {{ type }}) as {{ highwater._quote(name) }}{{ "," if not loop.last }}
            {%- endfor %}
    {% endset %}
    {% set typed = highwater._engine("describe", query) if columns else [] %}
    {{ return(dict(zip(typed | map(attribute="name"), typed | map(attribute="type")))) }}
{% endmacro %}
