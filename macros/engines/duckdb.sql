{% macro duckdb__hw_describe(sql) %}
    {% set columns = [] %}
    {% for row in highwater._query('describe ' ~ sql) %}
        {% do columns.append({'name': row['column_name'], 'type': row['column_type']}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro duckdb__hw_text(value, column) -%}
    {%- if column.kind == 'timestamptz' -%} cast(timezone('UTC', {{ value }}) as varchar)
    {%- elif column.kind == 'float' -%}
        cast(cast(cast(case when isnan({{ value }}) then cast('nan' as double) else cast({{ value }} as double) + 0 end as bit) as bigint) as varchar)
    {%- elif column.kind == 'decimal' -%} regexp_replace(cast({{ value }} as varchar), '^(-?)\.', '\10.')
    {%- elif column.kind == 'binary' -%} lower(hex({{ value }}))
    {%- elif column.kind == 'nested' -%} cast(to_json({{ value }}) as varchar)
    {%- else -%} cast({{ value }} as varchar)
    {%- endif -%}
{%- endmacro %}


{# hash() alone confuses [] with NULL, and 0 with -1 in 128-bit numbers. #}
{% macro duckdb__hw_row_hash(columns) -%}
    hash(hash(
    {%- for column in columns -%}
        {%- if column.kind == 'nested' -%} cast({{ column.quoted }} as varchar)
        {%- elif modules.re.match('(?i)u?hugeint|decimal\\((19|[23]\\d)', column.type) -%} {{ column.quoted }}, cast({{ column.quoted }} as double)
        {%- else -%} {{ column.quoted }}
        {%- endif -%}
        {{ ', ' if not loop.last }}
    {%- endfor -%}
    ))
{%- endmacro %}


{# Neighbouring ids share a bucket: they are stored together, so they are summed and found faster. #}
{% macro duckdb__hw_bucket(columns) -%}
    {%- if columns | map(attribute='kind') | list == ['integer'] -%}
        coalesce(cast(({{ columns[0].quoted }} >> 8) & 65535 as integer), -1)
    {%- else -%}
        {{ highwater.default__hw_bucket(columns) }}
    {%- endif -%}
{%- endmacro %}


{# One bit for each id is many times faster than count(distinct). #}
{% macro duckdb__hw_count_keys(columns) %}
    {% if columns | map(attribute='kind') | list != ['integer'] %}
        {{ return(highwater.default__hw_count_keys(columns)) }}
    {% endif %}
    {% set id = columns[0].quoted %}
    {{ return({'count': 'bit_count(bit_or(cast(1 as ubigint) << cast(' ~ id ~ ' & 63 as ubigint)))', 'by': id ~ ' >> 6'}) }}
{% endmacro %}


{% macro duckdb__hw_hex_to_integer(text) -%}
    cast('0x' || {{ text }} as bigint)
{%- endmacro %}


{# A table with an index cannot be altered. #}
{% macro duckdb__hw_widen(relation, column) %}
    {% set indexes = highwater._query(
        'select index_name, sql from duckdb_indexes() where (database_name, schema_name, table_name) = ('
        ~ highwater._literal(relation.database) ~ ', ' ~ highwater._literal(relation.schema) ~ ', ' ~ highwater._literal(relation.identifier) ~ ')'
    ) %}
    {% for index in indexes %}
        {% do highwater._run('drop index ' ~ relation.without_identifier() ~ '.' ~ adapter.quote(index.index_name)) %}
    {% endfor %}
    {% do highwater._run('alter table ' ~ relation ~ ' alter column ' ~ column.quoted ~ ' type ' ~ column.type) %}
    {% for index in indexes %}
        {% do highwater._run(index.sql) %}
    {% endfor %}
{% endmacro %}
