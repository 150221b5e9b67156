{% macro trino__hw_traits() %}
    {{ return({"adapter": "trino", "has": ["cheap_count", "columnar"], "list_length": 100000}) }}
{% endmacro %}


{% macro trino__hw_check_database(database) %}
    {% set query %}
        select connector_name from system.metadata.catalogs
        where catalog_name = {{ highwater._literal(database | lower) }}
    {% endset %}
    {% for row in highwater._query(query) if row.connector_name != "iceberg" %}
        {% call highwater._refuse() %}
            the catalog {{ database }} uses Trino's {{ row.connector_name }} connector. highwater's
            tables and logs need Iceberg's merge and its timestamps. A source may be in any catalog.
        {% endcall %}
    {% endfor %}
{% endmacro %}


{% macro trino__hw_view_definitions(relations) %}
    {% for relation in relations %}
        {{ "union all" if not loop.first }}
        select view_definition as definition, table_name as name
        from {{ highwater._quote(relation.database) }}.information_schema.views
        where
            table_schema = {{ highwater._literal(relation.schema | lower) }}
            and table_name = {{ highwater._literal(relation.identifier | lower) }}
    {% endfor %}
{% endmacro %}


{% macro trino__hw_describe(sql) %}
    {% set query %}
        select * from {{ highwater._subquery(sql) }} as described limit 0
    {% endset %}
    {% set columns = [] %}
    {% for column in highwater._cursor_columns(query) %}
        {% do columns.append(dict(column, name=column.name | lower)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Iceberg has one text type, no small integers, and microseconds. #}
{% macro trino__hw_storable(type) %}
    {% if modules.re.search("\\btime(stamp)?\\(([7-9]|1\\d)\\)", type) %}
        {% call highwater._refuse() %}
            Iceberg keeps microseconds, and would round a {{ type }}.
            Cast the column to a precision of 6 in the model.
        {% endcall %}
    {% endif %}
    {% set has_no_json = "with time zone|uuid|varbinary|time(?:\\(\\d\\))?" %}
    {% if highwater._fits("(?:array|map|row)\\(.*\\b(?:" ~ has_no_json ~ ")[,)].*", type) %}
        {% call highwater._refuse() %}
            Trino has no text for the type {{ type }}, so its values could not be compared.
            In the model, cast the times, UUIDs or bytes inside it to varchar.
        {% endcall %}
    {% endif %}
    {% set type = modules.re.sub("\\b(var)?char\\(\\d+\\)", "varchar", type) %}
    {% set type = modules.re.sub("\\b(tiny|small)int\\b", "integer", type) %}
    {{ return(modules.re.sub("\\b(time|timestamp)(\\(\\d\\)|(?= with))", "\\1(6)", type)) }}
{% endmacro %}


{% macro trino__hw_text(value, kind) -%}
    {%- if kind == "timestamptz" -%}
        cast(cast({{ value }} at time zone 'UTC' as timestamp(6)) as varchar)
    {%- elif kind == "float" -%}
        cast(from_big_endian_64(to_ieee754_64(cast({{ value }} as double) + 0)) as varchar)
    {%- elif kind == "binary" -%} lower(to_hex({{ value }}))
    {%- elif kind == "nested" -%} json_format(cast({{ value }} as json))
    {%- else -%} cast({{ value }} as varchar)
    {%- endif -%}
{%- endmacro %}


{# Each value is a mark and, unless it is NULL, eight bytes. The result is a decimal, so that its
   sums do not overflow. #}
{% macro trino__hw_row_hash(columns) %}
    {% set parts = ["x''"] %}
    {% for column in columns %}
        {% set bytes %}
            {% if column.kind == "integer" %}
                to_big_endian_64({{ column.quoted }})
            {% else %}
                xxhash64(to_utf8({{ highwater._engine("text", column.quoted, column.kind) }}))
            {% endif %}
        {% endset %}
        {% do parts.append("coalesce(x'01' || " ~ bytes | trim ~ ", x'00')") %}
    {% endfor %}
    cast(from_big_endian_64(xxhash64({{ highwater._concat(parts) }})) as decimal(38, 0))
{% endmacro %}


{% macro trino__hw_md5(text) -%} lower(to_hex(md5(to_utf8({{ text }})))) {%- endmacro %}


{% macro trino__hw_bucket(columns) -%} {{ highwater._hashed_bucket(columns) }} {%- endmacro %}


{% macro trino__hw_replace_all(text, pattern, replacement) -%}
    regexp_replace({{ text }}, '{{ pattern }}', '{{ replacement | replace("\\1", "$1") }}')
{%- endmacro %}


{% macro trino__hw_utf8(text) -%} to_utf8({{ text }}) {%- endmacro %}


{% macro trino__hw_hex_to_integer(text) -%} from_base({{ text }}, 16) {%- endmacro %}


{# Some catalogs cannot store a view, which dbt-trino's own config tells. #}
{% macro trino__hw_scratch_form(form) %}
    {{ return(form if config.get("views_enabled", true) else "table") }}
{% endmacro %}


{# Trino has no temporary tables. A name is the same in every run, so leftovers are replaced. #}
{% macro trino__hw_scratch_name(name) %}
    {{ return(highwater._table(target.database, target.schema, name) | string) }}
{% endmacro %}


{% macro trino__hw_create_scratch(form, name, sql) %}
    {% set create %}
        create or replace {{ form }} {{ name }} as {{ sql }}
    {% endset %}
    {{ return(create) }}
{% endmacro %}


{# Commits to one Iceberg table conflict. #}
{% macro trino__hw_append(sql) %}
    {% do highwater._send_queued() %} {% do highwater._run_in_turn(sql) %}
{% endmacro %}


{# Iceberg cannot change a decimal's scale, so the table is replaced, in one commit. #}
{% macro trino__hw_widen_statements(relation, columns) %}
    {% set is_model = this is defined and this == relation %}
    {% set replace %}
        create or replace table {{ relation }} {{ dbt.properties() if is_model }} as
        select
            {%- for stored in highwater._engine("describe", "select * from " ~ relation) %}
                {%- for column in highwater._named(columns, [stored.name]) %}
                    cast({{ column.quoted }} as {{ column.type }}) as {{ column.quoted }}
                {%- else %}
                    {{ highwater._quote(stored.name) }}
                {%- endfor %}
                {{- "," if not loop.last }}
            {%- endfor %}
        from {{ relation }}
    {% endset %}
    {{ return([replace]) }}
{% endmacro %}


{# Only a single statement is atomic, so one merge makes all the writes. A row to insert matches
   nothing, not even the stored rows that it replaces. #}
{% macro trino__hw_write_statements(writes) %}
    {% set merge %}
        merge into {{ writes.table }} as stored
        using (
            select *, 'insert' as _hw_write from ({{ writes.inserted }}) as inserted
            {% if writes.updated %}
                union all
                select *, 'update' from ({{ writes.updated }}) as updated
            {% endif %}
            {% if writes.removes %}
                union all
                select distinct
                    {%- for column in writes.columns %}
                    {{ column.quoted if column in writes.key else "null" }},
                    {%- endfor %}
                    'delete'
                from ({{ writes.removed_keys or "select * from " ~ writes.table }}) as removed
            {% endif %}
        ) as changed
        on {{ writes.match }} and {{ writes.narrowing }} and _hw_write <> 'insert'
        when matched and _hw_write = 'delete' then delete
        when matched then update set
            {%- for column in writes.columns %}
            {{ column.quoted }} = changed.{{ column.quoted }}{{ "," if not loop.last }}
            {%- endfor %}
        when not matched and _hw_write = 'insert' then
            insert ({{ highwater._list(writes.columns) }})
            values ({{ highwater._list(writes.columns, "changed.") }})
    {% endset %}
    {% if writes.removes and not writes.removed_keys %}
        {% set unmatchable %}
            delete from {{ writes.table }} where {{ highwater._any_null(writes.key) }}
        {% endset %}
        {{ return([merge, unmatchable]) }}
    {% endif %}
    {{ return([merge]) }}
{% endmacro %}


{% macro trino__hw_with_zone(value, zone) -%}
    with_timezone({{ value }}, {{ highwater._literal(zone) if zone else "current_timezone()" }})
{%- endmacro %}
