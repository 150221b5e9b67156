{% macro postgres__hw_traits() %}
    {{ return({
        "adapter": "postgres",
        "has": ["transactions", "turns"],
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


{# Only the catalog knows a type's precision and length, so the query becomes a view for a moment.
   That takes one message, as a pooler may give the next to another session. #}
{% macro postgres__hw_describe(sql) %}
    {% if not highwater._command_writes() %}
        {{ return(highwater._describe_without_writing(sql)) }}
    {% endif %}
    {% set query %}
        create temporary view highwater_describe as {{ sql }};
        select set_config('highwater.columns', json_agg(columns order by attnum)::text, true)
        from (
            select attnum, attname as name, format_type(atttypid, atttypmod) as type
            from pg_attribute
            where attrelid = 'pg_temp.highwater_describe'::regclass and attnum > 0
        ) as columns;
        drop view pg_temp.highwater_describe;
        select *
        from json_to_recordset(current_setting('highwater.columns')::json)
            as columns (name text, type text)
    {% endset %}
    {{ return(highwater._query(query)) }}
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


{# A session's lock would outlive a failed run behind a pooler, so this one is a transaction's. A
   run that has none gets one of highwater's own. #}
{% macro postgres__hw_lock(name) %}
    {% if not highwater._await_advisory_lock(name) %}
        {% do highwater._run("begin isolation level read committed") %}
        {% do highwater._clean_up_later("commit") %}
        {% do highwater._log_before_post_hooks() %}
        {% do highwater._await_advisory_lock(name) %}
    {% endif %}
{% endmacro %}


{# Returns whether there is a transaction to hold the lock. At a stricter level than `read
   committed`, a run that has waited would not see what it waited for, so it begins again. #}
{% macro _await_advisory_lock(name) %}
    {% set query %}
        select
            transaction_timestamp() < statement_timestamp() as has_transaction,
            current_setting('transaction_isolation') as level
        from pg_advisory_xact_lock(hashtext({{ highwater._literal("highwater " ~ name) }}))
    {% endset %}
    {% set session = highwater._query(query)[0] %}
    {% if session.has_transaction and session.level != "read committed" %}
        {% do highwater._run("commit; begin isolation level read committed") %}
        {% do highwater._run(query) %}
    {% endif %}
    {{ return(session.has_transaction) }}
{% endmacro %}


{# dbt decides between creating and merging before any hook could wait for the lock. #}
{% macro postgres__hw_before_hooks(relation) %}
    {% do highwater._await_advisory_lock(highwater._logged_name(relation)) %}
    {% if not highwater._exists(relation) %}
        {% do highwater.postgres__hw_refresh_cache([relation]) %}
    {% endif %}
{% endmacro %}


{# Tells dbt which of these tables exist now. #}
{% macro postgres__hw_refresh_cache(relations) %}
    {% set query %}
        select
            {%- for relation in relations %}
            to_regclass({{ highwater._literal(relation) }}) is not null as has_{{ loop.index }}
            {{- "," if not loop.last }}
            {%- endfor %}
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% for relation in relations %}
        {% set is_there, is_cached = found["has_" ~ loop.index], highwater._exists(relation) %}
        {% if is_there and not is_cached %}
            {% do highwater._note_created(relation.incorporate(type="table")) %}
        {% elif is_cached and not is_there %} {% do highwater._note_dropped(relation) %}
        {% endif %}
    {% endfor %}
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
