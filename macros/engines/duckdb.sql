{% macro duckdb__hw_traits() %}
    {{ return({
        "adapter": "duckdb",
        "has": [
            "transactions", "stable_reads", "cheap_count", "cheap_hashes", "joins_nulls",
            "slow_updates", "columnar", "files",
        ],
        "list_length": 1000000,
    }) }}
{% endmacro %}


{% macro duckdb__hw_version_problem(feature) %}
    {% set oldest = {"files": [1, 5], "gzip": [2, 0]}.get(feature, none) %}
    {% set query %}
        select version() as version
        where cast(regexp_extract_all(version(), '\d+')[:2] as integer[]) < {{ oldest }}
    {% endset %}
    {% for row in (highwater._query(query) if oldest else []) %}
        {% set needed = "DuckDB " ~ oldest | join(".") ~ " or later" %}
        {{ return(feature ~ " need " ~ needed ~ ", and this is " ~ row.version ~ ".") }}
    {% endfor %}
{% endmacro %}


{% macro duckdb__hw_check_database(database) %}
    {% set on_motherduck %}
        select 1 from duckdb_databases()
        where database_name = {{ highwater._literal(database) }} and type = 'motherduck'
    {% endset %}
    {% if highwater._has_rows(on_motherduck) %}
        {% call highwater._refuse() %}
            {{ database }} is on MotherDuck, where a write cannot read the temporary tables that a
            load works in. Keep highwater's tables and logs in a DuckDB file.
        {% endcall %}
    {% endif %}
{% endmacro %}


{% macro duckdb__hw_has_outside_storage() %}
    {{ return(highwater._has_rows("select 1 from duckdb_databases() where type <> 'duckdb'")) }}
{% endmacro %}


{% macro duckdb__hw_view_definitions(relations) %}
    {% set names = [] %}
    {% for relation in relations %}
        {% set name = [relation.database, relation.schema, relation.identifier] | join(".") %}
        {% do names.append(highwater._literal(name | lower)) %}
    {% endfor %}
    select sql as definition, view_name as name
    from duckdb_views()
    where lower(concat_ws('.', database_name, schema_name, view_name)) in ({{ names | join(", ") }})
{% endmacro %}


{% macro duckdb__hw_describe(sql) %}
    {% set columns = [] %}
    {% for row in highwater._query("describe " ~ sql) %}
        {% do columns.append({"name": row["column_name"], "type": row["column_type"]}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro duckdb__hw_catalog(table, sql, relations) %}
    {% set query %}
        select
            'stored' as part,
            row_number() over () as place,
            column_name as name,
            column_type as type
        from (describe select * from {{ table }})
        union all
        select 'offered', row_number() over (), column_name, column_type
        from (describe {{ sql }})
        {% if relations %}
            union all
            select 'views', 0, name, definition
            from ({{ highwater.duckdb__hw_view_definitions(relations) }})
        {% endif %}
        order by place, name, type
    {% endset %}
    {% set catalog = {"stored": [], "offered": [], "views": []} %}
    {% for row in highwater._query(query) %}
        {% do catalog[row.part].append(dict(row, definition=row.type)) %}
    {% endfor %}
    {{ return(catalog) }}
{% endmacro %}


{% macro duckdb__hw_text(value, kind) -%}
    {%- if kind == "timestamptz" -%} cast(timezone('UTC', {{ value }}) as varchar)
    {%- elif kind == "float" -%}
        case
            when isnan({{ value }}) then cast('nan' as double) else cast({{ value }} as double) + 0
        end::bit::bigint::varchar
    {%- elif kind == "decimal" -%} regexp_replace(cast({{ value }} as varchar), '^(-?)\.', '\10.')
    {%- elif kind == "binary" -%} lower(hex({{ value }}))
    {%- elif kind == "nested" -%} cast(to_json({{ value }}) as varchar)
    {%- else -%} cast({{ value }} as varchar)
    {%- endif -%}
{%- endmacro %}


{# 30 days would equal a month. Text shows no tag of a union, and JSON rounds some numbers. #}
{% macro duckdb__hw_comparable(value, column) -%}
    {%- if column.type | upper == "VARCHAR" -%}
        ({{ value }} collate "C")
        {%- elif "UNION" in column.type or "VARIANT" in column.type -%}
        (cast({{ value }} as varchar) || to_json({{ value }}))
        {%- elif "INTERVAL" in column.type or "VARCHAR" in column.type -%}
        (cast({{ value }} as varchar) collate "C")
    {%- else -%} {{ value }}
    {%- endif -%}
{%- endmacro %}


{# On DuckDB 1.5 hash() ignores a collation, so text counts only where it is seen to have none:
   capitals sort first, and an accent differs from its combining form. `if(false, ...)` lends a
   constant the column's collation. #}
{% macro duckdb__hw_key_value(column) %}
    {% if column.type | upper != "VARCHAR" %} {{ return({}) }} {% endif %}
    {% set value %}
        if(
            if(false, {{ column.quoted }}, 'B') < 'a'
                and if(false, {{ column.quoted }}, chr(233)) <> 'e' || chr(769),
            {{ column.quoted }},
            null
        )
    {% endset %}
    {{ return({"quoted": value}) }}
{% endmacro %}


{# hash() alone confuses [] with NULL. It also folds a wide value into 64 bits, so that 0 is -1, a
   day is a month, and the halves of a UUID can swap. #}
{% macro duckdb__hw_row_hash(columns) %}
    {% set wide_number = "U?HUGEINT|DECIMAL\\((?:19|[23]\\d).*" %}
    {% set hashed %}
        {%- for column in columns -%}
            {%- set value = column.quoted -%}
            {%- if column.kind in ["text", "nested", "other"] -%}
                cast({{ highwater.duckdb__hw_comparable(value, column) }} as varchar)
            {%- elif column.kind == "uuid" -%}
                cast({{ value }} as blob)
            {%- elif column.kind in ["integer", "decimal"]
                and highwater._fits(wide_number, column.type | upper) -%}
                {{ highwater._wide_number_to_hash(column) }}
            {%- else -%}
                {{ value }}
            {%- endif -%}
            {{ ", " if not loop.last }}
        {%- endfor -%}
    {% endset %}
    hash(hash({{ hashed }}))
{% endmacro %}


{# Its text tells all values apart, but is slow to make. So does a narrow type, where they fit. #}
{% macro _wide_number_to_hash(column) %}
    {% set places = highwater._type_sizes(column.type)[1:] | sum %}
    {% set text = "cast(" ~ column.quoted ~ " as varchar)" %}
    {% if places > 18 %} {{ return(text) }} {% endif %}

    {% set narrow = "try_cast(" ~ column.quoted ~ " as decimal(18, " ~ places ~ "))" %}
    {{ return(narrow ~ ", case when " ~ narrow ~ " is null then " ~ text ~ " end") }}
{% endmacro %}


{# One bit for each id is many times faster than count(distinct), which on DuckDB 1.5 also ignores a
   collation. #}
{% macro duckdb__hw_count_keys(columns, rows) %}
    {% set kinds = columns | map(attribute="kind") | list %}
    {% if "text" in kinds %}
        {% set keys = "select distinct " ~ highwater._list(columns) ~ " from " ~ rows %}
        {{ return({"aggregate": "(select count(*) from (" ~ keys ~ "))", "group_by": none}) }}
    {% elif kinds != ["integer"] %} {{ return(highwater.default__hw_count_keys(columns, rows)) }}
    {% endif %}
    {% set id = columns[0].quoted %}
    {% set aggregate %}
        bit_count(bit_or(cast(1 as ubigint) << cast({{ id }} & 63 as ubigint)))
    {% endset %}
    {{ return({"aggregate": aggregate, "group_by": id ~ " >> 6"}) }}
{% endmacro %}


{# A list skips row groups, but all columns of the others are decoded. A join with a filter on its
   small side gives the scan a Bloom filter, which spares most of that while the values are few.
   Never put this over a user's SELECT: below a `group by`, DuckDB 1.5.1's filter loses rows. #}
{% macro duckdb__hw_scan_filter(value, listed) %}
    {{ value }} in ({{ listed.literals }})
    {% if listed.count <= 5000 %}
        and {{ value }}
        in (select item from unnest([{{ listed.literals }}]) as list(item) where item is not null)
    {% endif %}
{% endmacro %}


{# Inside another expression, a plain list is searched from its start for each row. #}
{% macro duckdb__hw_is_in(value, literals) -%}
    {{ value }} in (select unnest([{{ literals }}]))
{%- endmacro %}


{% macro duckdb__hw_matches(text, pattern) -%}
    regexp_matches({{ text }}, {{ highwater._literal(pattern) }})
{%- endmacro %}


{% macro duckdb__hw_utf8(text) -%} encode({{ text }}) {%- endmacro %}


{% macro duckdb__hw_hex_to_integer(text) -%} cast('0x' || {{ text }} as bigint) {%- endmacro %}


{# With no session to hold temporary tables, a database in memory lasts as long as the process. #}
{% macro duckdb__hw_open_scratch() %}
    {% if not highwater._keeps_session() %}
        {% do highwater._run("attach if not exists ':memory:' as highwater_scratch") %}
    {% endif %}
{% endmacro %}


{% macro duckdb__hw_scratch_name(name) %}
    {{ return(name if highwater._keeps_session() else "highwater_scratch.main." ~ name) }}
{% endmacro %}


{% macro duckdb__hw_create_scratch(form, name, sql) %}
    {% set lifetime = "temporary" if highwater._keeps_session() else "" %}
    {% set create %}
        create or replace {{ lifetime }} {{ form }} {{ name }} as {{ sql }}
    {% endset %}
    {{ return(create) }}
{% endmacro %}


{# A header or a hook of the user's could have committed, so then the engine is asked. #}
{% macro duckdb__hw_has_transaction() %}
    {% if target.get("disable_transactions") or not highwater._may_have_transaction() %}
        {{ return(false) }}
    {% elif not highwater._has_own_statements() %} {{ return(true) }}
    {% endif %}
    {% set query = "select txid_current() as id" %}
    {{ return(highwater._query(query)[0].id == highwater._query(query)[0].id) }}
{% endmacro %}


{% macro duckdb__hw_run_atomically(statements) %}
    {% do highwater._run((["begin"] + statements + ["commit"]) | join(";\n")) %}
{% endmacro %}


{# A table with an index cannot be altered. #}
{% macro duckdb__hw_widen_statements(relation, columns) %}
    {% set query %}
        select index_name, sql
        from duckdb_indexes()
        where database_name = {{ highwater._literal(relation.database) }}
            and schema_name = {{ highwater._literal(relation.schema) }}
            and table_name = {{ highwater._literal(relation.identifier) }}
    {% endset %}
    {% set indexes = highwater._query(query) %}

    {% set drops = [] %}
    {% for index in indexes %}
        {% set name = highwater._table(relation.database, relation.schema, index.index_name) %}
        {% do drops.append("drop index " ~ name) %}
    {% endfor %}
    {% set alters = highwater._retype_statements(relation, columns) %}
    {{ return(drops + alters + indexes | map(attribute="sql") | list) }}
{% endmacro %}


{% macro duckdb__hw_may_insert(relation) %}
    {% set writable %}
        select 1 from duckdb_databases()
        where database_name = {{ highwater._literal(relation.database) }} and not readonly
    {% endset %}
    {{ return(highwater._has_rows(writable)) }}
{% endmacro %}


{# For `exists`, DuckDB 1.5 would first collect every key of the table. #}
{% macro duckdb__hw_delete_keys_statements(writes) %}
    {% set delete %}
        delete from {{ writes.table }} as stored
        using ({{ writes.removed_keys }}) as changed
        where {{ writes.match }} and {{ writes.narrowing }}
    {% endset %}
    {{ return([delete]) }}
{% endmacro %}
