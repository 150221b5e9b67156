{# Calls this engine's version of a fragment: `duckdb__hw_text` for "text". An engine's file has
   the fragments that have no default here, and those whose default does not suit it. #}
{% macro _engine(fragment) %}
    {# Through another name, so that dbt does not try to resolve the call while it parses. #}
    {% set engine = adapter %}
    {{ return(engine.dispatch("hw_" ~ fragment, "highwater")(*varargs)) }}
{% endmacro %}


{# The traits:
     transactions  it has them, though a run may still go without
     turns         several dbt processes may load one table, in turn
     stable_reads  its own tables stay as they are during a load, so a query may be read twice
     cheap_count   counting a table does not scan it
     cheap_hashes  hashing rows is cheaper than joining them
     joins_nulls   it can join on `is not distinct from` as fast as on `=`
     slow_updates  deleting and inserting a row is cheaper than updating it
     columnar      it leaves columns unread, and the parts of a table that a literal rules out
     files         it reads and writes files
   Its `list_length` is how many characters of literals are worth writing into a query. #}
{% macro _engine_has(trait) %} {{ return(trait in highwater._engine("traits").has) }} {% endmacro %}


{# dbt also dispatches to the macros of an adapter's parent, as from Redshift to PostgreSQL. #}
{% macro _check_engine() %}
    {% if highwater._engine("traits").adapter != target.type %}
        {% call highwater._refuse() %}
            the {{ target.type }} adapter is not supported.
            highwater runs on DuckDB, PostgreSQL, and Trino with Iceberg.
        {% endcall %}
    {% endif %}
{% endmacro %}


{% macro _require_files(feature, way_out) %}
    {% if not highwater._engine_has("files") %}
        {% call highwater._refuse() %}
            {{ feature }} needs DuckDB, because {{ target.type }} cannot read or write files.
            {{ way_out }}
        {% endcall %}
    {% endif %}
    {% do highwater._refuse_any([highwater._engine("version_problem", "files")]) %}
{% endmacro %}


{# Whether a load can have a transaction. Profiles and hooks can still take it away. #}
{% macro _may_have_transaction() %}
    {{ return(highwater._keeps_session() and highwater._engine_has("transactions")) }}
{% endmacro %}


{% macro default__hw_traits() %} {{ return({"adapter": none, "has": []}) }} {% endmacro %}


{# Refuses a database in which no load could work. #}
{% macro default__hw_check_database(database) %} {% endmacro %}


{# The type that a table keeps for a value of this type. #}
{% macro default__hw_storable(type) %} {{ return(type) }} {% endmacro %}


{# The type that an expression gives for a value of this type. #}
{% macro default__hw_base_type(type) %} {{ return(type) }} {% endmacro %}


{# A text, nested or unknown value, in a form that equals only what is the same. #}
{% macro default__hw_comparable(value, column) %} {{ return(value) }} {% endmacro %}


{# What to change in a column, so that its `row_hash` is the same for all that the engine takes for
   one key. #}
{% macro default__hw_key_value(column) %} {{ return({}) }} {% endmacro %}


{# The columns that are `stored` in a table and `offered` by a query, and the `views` among these
   relations. #}
{% macro default__hw_catalog(table, sql, relations) %}
    {{ return({
        "stored": highwater._engine("describe", "select * from " ~ table),
        "offered": highwater._engine("describe", sql),
        "views": highwater._view_definitions(relations),
    }) }}
{% endmacro %}


{% macro _view_definitions(relations) %}
    {% if not relations %} {{ return([]) }} {% endif %}
    {% set query = highwater._engine("view_definitions", relations) ~ " order by 2, 1" %}
    {{ return(highwater._query(query)) }}
{% endmacro %}


{# The name that the engine gives a table that is created under this one. #}
{% macro default__hw_identifier(name) %} {{ return(name) }} {% endmacro %}


{# Why the engine is too old for "merge", "delta_load", "files" or "gzip", or nothing. #}
{% macro default__hw_version_problem(feature) %} {% endmacro %}


{# A condition that finds rows by `listed` values, in a plain scan of a table. #}
{% macro default__hw_scan_filter(value, listed) -%}
    {{ value }} in ({{ listed.literals }})
{%- endmacro %}


{# Whether a value is among many literals, where that is tested for every row. #}
{% macro default__hw_is_in(value, literals) -%} {{ value }} in ({{ literals }}) {%- endmacro %}


{% macro default__hw_matches(text, pattern) -%}
    regexp_like({{ text }}, {{ highwater._literal(pattern) }})
{%- endmacro %}


{# Replaces every match. In the replacement, \1 is the first group. #}
{% macro default__hw_replace_all(text, pattern, replacement) -%}
    regexp_replace({{ text }}, '{{ pattern }}', '{{ replacement }}', 'g')
{%- endmacro %}


{% macro default__hw_md5(text) -%} md5({{ text }}) {%- endmacro %}


{# One of 65,536 groups that a row falls in, by these columns. Neighbouring ids share a bucket: they
   are stored together, so they are summed and found faster. #}
{% macro default__hw_bucket(columns) -%}
    {%- if columns | map(attribute="kind") | list == ["integer"] -%}
        coalesce(cast(({{ columns[0].quoted }} >> 8) & 65535 as integer), -1)
    {%- else -%} {{ highwater._hashed_bucket(columns) }}
    {%- endif -%}
{%- endmacro %}


{% macro _hashed_bucket(columns) %}
    {% set values = [] %}
    {% for column in columns %}
        {% do values.append(dict(column, **highwater._engine("key_value", column))) %}
    {% endfor %}
    cast(abs({{ highwater._engine("row_hash", values) }} % 65536) as integer)
{% endmacro %}


{# How to count the distinct keys of `rows`: an aggregate to add up, and what to group it by. #}
{% macro default__hw_count_keys(columns, rows) %}
    {% set aggregate %}
        count(distinct ({{ highwater._list(columns) }}))
    {% endset %}
    {{ return({"aggregate": aggregate, "group_by": none}) }}
{% endmacro %}


{# Readies the place for scratch relations, before any model runs. #}
{% macro default__hw_open_scratch() %} {% endmacro %}


{% macro default__hw_scratch_form(form) %} {{ return(form) }} {% endmacro %}


{% macro default__hw_scratch_name(name) %} {{ return(name) }} {% endmacro %}


{% macro default__hw_create_index(relation, expression) %} {% endmacro %}


{# Runs a statement that other threads may run on the same table. #}
{% macro default__hw_append(sql) %} {% do highwater._run_soon(sql) %} {% endmacro %}


{# Keeps a second dbt process from loading the same table at once. #}
{% macro default__hw_lock(name) %} {% endmacro %}


{# Whether the statements after the lock share a transaction. #}
{% macro default__hw_has_transaction() %}
    {{ return(highwater._may_have_transaction()) }}
{% endmacro %}


{# Readies the session to load this table, before dbt looks for it or runs any hook. #}
{% macro default__hw_before_hooks(relation) %} {% endmacro %}


{% macro default__hw_replace_statements(relation, sql) %}
    {{ return(["create or replace table " ~ relation ~ " as " ~ sql]) }}
{% endmacro %}


{# Runs statements so that all of them take effect or none, in a run that has no transaction. #}
{% macro default__hw_run_atomically(statements) %}
    {% for statement in statements %} {% do highwater._run(statement) %} {% endfor %}
{% endmacro %}


{# The statements that make these writes, which apply/writes.sql describes, if none is an update. #}
{% macro default__hw_write_statements(writes) %}
    {% set insert %}
        insert into {{ writes.table }} ({{ highwater._list(writes.columns) }})
        {{ writes.inserted }}
    {% endset %}
    {{ return(highwater._delete_statements(writes) + [insert]) }}
{% endmacro %}


{% macro _delete_statements(writes) %}
    {% if not writes.removes %} {{ return([]) }}
    {% elif not writes.removed_keys %} {{ return(["delete from " ~ writes.table]) }}
    {% endif %}
    {{ return(highwater._engine("delete_keys_statements", writes)) }}
{% endmacro %}


{% macro default__hw_delete_keys_statements(writes) %}
    {% set statements = [] %}
    {% for condition in writes.conditions %}
        {% set delete %}
            delete from {{ writes.table }} as stored
            where {{ condition }}
                and exists (
                    select 1 from ({{ writes.removed_keys }}) as changed where {{ writes.match }}
                )
        {% endset %}
        {% do statements.append(delete) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{% macro _retype_statements(relation, columns) %}
    {% set statements = [] %}
    {% for column in columns %}
        {% set alter %}
            alter table {{ relation }} alter column {{ column.quoted }} type {{ column.type }}
        {% endset %}
        {% do statements.append(alter) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{# Whether this session may add rows to a table. `dbt test` must work in one that may only read. #}
{% macro default__hw_may_insert(relation) %} {{ return(true) }} {% endmacro %}


{# The moment that a timestamp stands for in a zone or, with none, in the session's. #}
{% macro default__hw_with_zone(value, zone) -%}
    {%- if zone -%} ({{ value }} at time zone {{ highwater._literal(zone) }})
    {%- else -%} cast({{ value }} as timestamptz)
    {%- endif -%}
{%- endmacro %}
