{# Calls the current engine's version of a fragment. Without one, the default below applies. #}
{% macro _engine(fragment) %}
    {% set dispatch = adapter.dispatch %}
    {{ return(dispatch('hw_' ~ fragment, 'highwater')(*varargs)) }}
{% endmacro %}


{#  transactions    a failed model rolls back, and scratch tables vanish with the session
    stable_reads    a transaction sees one state of the source, so a batch may be read twice
    cheap_count     counting a table does not scan it
    cheap_hashes    hashing rows is cheaper than joining them
    slow_updates    deleting and inserting a row is cheaper than updating it
    files           the engine reads and writes files #}
{% macro _engine_has(trait) %}
    {% set traits = {
        'duckdb': ['transactions', 'stable_reads', 'cheap_count', 'cheap_hashes', 'slow_updates', 'files'],
        'postgres': ['transactions'],
        'trino': ['cheap_count'],
    } %}
    {% if target.type not in traits %}
        {% do highwater._refuse("the " ~ target.type ~ " adapter is not supported. highwater runs on DuckDB, PostgreSQL, and Trino with Iceberg.") %}
    {% endif %}
    {{ return(trait in traits[target.type]) }}
{% endmacro %}


{# The type that a table keeps for a value of this type. #}
{% macro default__hw_storable(type) %}
    {{ return(type) }}
{% endmacro %}


{# The value in a form that can be tested for equality. #}
{% macro default__hw_comparable(value, column) %}
    {{ return(value) }}
{% endmacro %}


{% macro default__hw_md5(text) %}
    {{ return('md5(' ~ text ~ ')') }}
{% endmacro %}


{# One of 65,536 groups that a row falls in, by these columns. #}
{% macro default__hw_bucket(columns) -%}
    cast(abs({{ highwater._engine('row_hash', columns) }} % 65536) as integer)
{%- endmacro %}


{# How to count distinct keys: an aggregate to add up, and what to group it by. #}
{% macro default__hw_count_keys(columns) %}
    {{ return({'count': 'count(distinct (' ~ highwater._list(columns) ~ '))', 'by': none}) }}
{% endmacro %}


{% macro default__hw_scratch_name(name) %}
    {{ return(name) }}
{% endmacro %}


{% macro default__hw_create_scratch(form, name, sql) -%}
    create temporary {{ form }} {{ name }} as {{ sql }}
{%- endmacro %}


{% macro default__hw_create_index(relation, expression) %}
{% endmacro %}


{# Runs a statement that other threads may run on the same table. #}
{% macro default__hw_append(sql) %}
    {% do highwater._run(sql) %}
{% endmacro %}


{# Keeps a second dbt process from loading the same table at once. #}
{% macro default__hw_lock(name) %}
{% endmacro %}
