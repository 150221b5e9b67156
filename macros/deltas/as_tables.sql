{# A delta as a table of rows, with the manifest in a second table beside it. #}
{% macro _delta_tables(name) %}
    {% set rows = highwater._find_table(name) %}
    {% set manifest = rows.incorporate(path={"identifier": rows.identifier ~ "__manifest"}) %}
    {{ return({"rows": rows, "manifest": manifest}) }}
{% endmacro %}


{% macro _write_delta_tables(name, rows, manifest) %}
    {% set tables = highwater._delta_tables(name) %}
    {% if highwater._exists(tables.rows) and not highwater._exists(tables.manifest) %}
        {% call highwater._refuse() %}
            {{ tables.rows }} exists and is not a delta, so it is not replaced.
            Give `relation` another name.
        {% endcall %}
    {% endif %}

    {% set manifest_row %}
        select cast({{ highwater._literal(highwater._json_object(manifest)) }} as varchar)
            as manifest
    {% endset %}
    {% do highwater._ensure_schema(tables.rows) %}
    {% for table, query in [(tables.manifest, manifest_row), (tables.rows, rows)] %}
        {% do highwater._run("drop table if exists " ~ table) %}
        {% do highwater._run("create table " ~ table ~ " as " ~ query) %}
    {% endfor %}
    {{ return({"name": name, "manifest": manifest, "rows": tables.rows | string}) }}
{% endmacro %}


{% macro _open_delta_tables(name) %}
    {% set tables = highwater._delta_tables(name) %}
    {% if not (highwater._exists(tables.rows) and highwater._exists(tables.manifest)) %}
        {% call highwater._refuse() %}
            the delta {{ name }} needs two tables, {{ tables.rows }} and {{ tables.manifest }},
            and one is missing.
        {% endcall %}
    {% endif %}
    {% set found = highwater._query("select manifest from " ~ tables.manifest) %}
    {% set manifest = fromjson(found[0].manifest, none) if found else none %}
    {{ return({"name": name, "manifest": manifest, "rows": tables.rows | string}) }}
{% endmacro %}
