{% macro postgres__hw_traits() %}
    {{ return({
        "adapter": "postgres",
        "has": ["transactions"],
        "list_length": 500000,
    }) }}
{% endmacro %}


{% macro postgres__hw_version_problem(feature) %}
    {% set query %}
        select current_setting('server_version') as version
        where cast(current_setting('server_version_num') as integer) < 150000
    {% endset %}
    {% for row in highwater._query(query) %}
        {{ return(feature ~ " needs PostgreSQL 15 or later, and this is " ~ row.version ~ ".") }}
    {% endfor %}
{% endmacro %}


{# Only the catalog knows a type's precision and length, so the query becomes a view for a
   moment. #}
{% macro postgres__hw_describe(sql) %}
    {% if not highwater._command_writes() %}
        {{ return(highwater._describe_without_writing(sql)) }}
    {% endif %}
    {% set query %}
        create temporary view highwater_describe as {{ sql }};
        select attname as name, format_type(atttypid, atttypmod) as type
        from pg_attribute
        where attrelid = 'pg_temp.highwater_describe'::regclass and attnum > 0
        order by attnum
    {% endset %}
    {% set columns = highwater._query(query) %}
    {% do highwater._run("drop view pg_temp.highwater_describe") %}
    {{ return(columns) }}
{% endmacro %}


{# The types come without their precision and length, which only matter to a write. #}
{% macro _describe_without_writing(sql) %}
    {% set no_rows %}
        select * from {{ highwater._subquery(sql) }} as described limit 0
    {% endset %}
    {% set query %}
        select name, format_type(type, -1) as type
        from (
            values
                {%- for column in highwater._cursor_columns(no_rows) %}
                ({{ loop.index }}, {{ highwater._literal(column.name) }}, {{ column.type }})
                {{- "," if not loop.last }}
                {%- endfor %}
        ) as columns (place, name, type)
        order by place
    {% endset %}
    {{ return(highwater._query(query)) }}
{% endmacro %}


{# An expression over a domain has the type that the domain is made from. #}
{% macro postgres__hw_base_type(type) %}
    {% set query %}
        select format_type(typbasetype, typtypmod) as type
        from pg_type
        where oid = to_regtype({{ highwater._literal(type) }}) and typtype = 'd'
    {% endset %}
    {% for base in highwater._query(query) %}
        {{ return(highwater.postgres__hw_base_type(base.type)) }}
    {% endfor %}
    {{ return(type) }}
{% endmacro %}


{% macro postgres__hw_identifier(name) %}
    {{ return(name.encode()[:63].decode("utf-8", "ignore")) }}
{% endmacro %}


{% macro postgres__hw_exists(relation) %}
    {% set found %}
        select 1 where to_regclass({{ highwater._literal(relation) }}) is not null
    {% endset %}
    {{ return(highwater._has_rows(found)) }}
{% endmacro %}


{# to_char has no text for an infinite date or time. #}
{% macro postgres__hw_text(value, kind) -%}
    {%- set plain -%}
        cast({{ value }} as varchar)
    {%- endset -%}
    {%- if kind == "date" -%} coalesce(to_char({{ value }}, 'YYYY-MM-DD'), {{ plain }})
    {%- elif kind == "timestamp" -%}
        coalesce(to_char({{ value }}, 'YYYY-MM-DD HH24:MI:SS.US'), {{ plain }})
    {%- elif kind == "timestamptz" -%}
        coalesce(to_char({{ value }} at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), {{ plain }})
    {%- elif kind == "float" -%}
        {%- set double -%}
            case when {{ value }} = 'NaN' then 'NaN' else cast({{ value }} as float8) + 0 end
        {%- endset -%}
        ('x' || encode(float8send({{ double }}), 'hex'))::bit(64)::bigint::varchar
    {%- elif kind == "binary" -%} encode({{ value }}, 'hex')
    {%- elif kind == "nested" -%} cast(to_json({{ value }}) as varchar)
    {%- else -%} {{ plain }}
    {%- endif -%}
{%- endmacro %}


{# json, xml and the geometric types have no equality, so their text is compared. Where the session
   prints floats rounded, the value's bytes are added, without the header that names its type. #}
{% macro postgres__hw_comparable(value, column) -%}
    (
        cast({{ value }} as text) collate "C"
        {%- if column.kind != "text" %}
            || case
                when cast(current_setting('extra_float_digits') as integer) > 0
                then ''
                else ' ' || encode(substr(record_send(row({{ value }})), 9), 'hex')
            end
        {%- endif %}
    )
{%- endmacro %}


{# This hash honours a collation. An unknown type may be blind to case, as citext is. #}
{% macro postgres__hw_key_value(column) %}
    {% if column.kind not in ["text", "other"] %} {{ return({}) }} {% endif %}
    {% set text = "cast(" ~ column.quoted ~ " as text)" %}
    {% set value = text if column.kind == "text" else "lower(" ~ text ~ ")" %}
    {{ return({"quoted": "hashtextextended(" ~ value ~ ", 0)", "kind": "integer"}) }}
{% endmacro %}


{# The row's text is hashed, because the native hashes drop a numeric's sign and half of a
   bigint. #}
{% macro postgres__hw_row_hash(columns) %}
    {% set hashed %}
        {%- for column in columns -%}
            {%- if column.type == "numeric" -%}
                trim_scale({{ column.quoted }})
            {%- elif column.kind == "float" -%}
                {{ highwater.postgres__hw_text(column.quoted, "float") }}
            {%- elif column.kind in ["nested", "other"] -%}
                {{ highwater.postgres__hw_comparable(column.quoted, column) }}
            {%- else -%}
                {{ column.quoted }}
            {%- endif -%}
            {{ ", " if not loop.last }}
        {%- endfor -%}
    {% endset %}
    hashtextextended(cast(row({{ hashed }}) as text), 0)
{% endmacro %}


{% macro postgres__hw_matches(text, pattern) -%}
    {{ return("((" ~ text ~ ") ~ " ~ highwater._literal(pattern) ~ ")") }}
{%- endmacro %}


{% macro postgres__hw_utf8(text) -%} convert_to({{ text }}, 'UTF8') {%- endmacro %}


{% macro postgres__hw_hex_to_integer(text) -%}
    cast(cast('x' || lpad({{ text }}, 16, '0') as bit(64)) as bigint)
{%- endmacro %}


{# Without statistics the planner takes a batch for large, and scans the target. #}
{% macro postgres__hw_create_scratch(form, name, sql) %}
    {% set statements %}
        create temporary {{ form }} {{ name }} as {{ sql }}
        {% if form == "table" %}
            ; analyze {{ name }}
        {% endif %}
    {% endset %}
    {{ return(statements) }}
{% endmacro %}


{% macro postgres__hw_replace_statements(relation, sql) %}
    {{ return(["drop table if exists " ~ relation, "create table " ~ relation ~ " as " ~ sql]) }}
{% endmacro %}


{# Statements that arrive in one message are one transaction. #}
{% macro postgres__hw_run_atomically(statements) %}
    {% do highwater._run(statements | join(";\n")) %}
{% endmacro %}


{% macro postgres__hw_lock(name, has_transaction) %}
    {% set key %}
        hashtext({{ highwater._literal("highwater " ~ name) }})
    {% endset %}
    {% if has_transaction %} {% do highwater._run("select pg_advisory_xact_lock(" ~ key ~ ")") %}
    {% else %}
        {% do highwater._run("select pg_advisory_lock(" ~ key ~ ")") %}
        {% do highwater._clean_up_later("select pg_advisory_unlock(" ~ key ~ ")") %}
    {% endif %}
{% endmacro %}


{# dbt decides between creating and merging before any hook could wait for the lock. #}
{% macro postgres__hw_await_first_build(relation) %}
    {% do highwater.postgres__hw_lock(highwater._logged_name(relation), false) %}
    {% if highwater.postgres__hw_exists(relation) %}
        {% do highwater._note_created(relation.incorporate(type="table")) %}
    {% endif %}
{% endmacro %}


{# The name holds the table's oid: during a full refresh the old table still has its indexes. #}
{% macro postgres__hw_create_index(relation, expression) %}
    {% set table = highwater._literal(relation) %}
    {% set indexed = highwater._literal(expression) %}
    {% set block %}
        begin
            execute format(
                'create index if not exists %I on %s (%s)',
                'highwater_' || md5({{ table }}::regclass::oid || {{ indexed }}),
                {{ table }},
                {{ indexed }}
            );
        exception when invalid_object_definition then
            raise notice 'not immutable, so not indexed: %', {{ indexed }};
        end
    {% endset %}
    {% set statements %}
        do {{ highwater._literal(block) }};
        analyze {{ relation }}
    {% endset %}
    {% do highwater._run(statements) %}
{% endmacro %}


{% macro postgres__hw_may_insert(relation) %}
    {% set writable %}
        select 1
        where current_setting('transaction_read_only') = 'off'
            and has_table_privilege({{ highwater._literal(relation) }}, 'insert')
    {% endset %}
    {{ return(highwater._has_rows(writable)) }}
{% endmacro %}
