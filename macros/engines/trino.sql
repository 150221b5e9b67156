{% macro trino__hw_describe(sql) %}
    {% set cursor = adapter.add_query('select * from (' ~ sql ~ '\n) as described limit 0')[1] %}
    {% do cursor.fetchall() %}
    {% set columns = [] %}
    {% for column in cursor.description %}
        {% do columns.append({'name': column[0] | lower, 'type': column[1]}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Iceberg has one text type, no small integers, and microseconds. #}
{% macro trino__hw_storable(type) %}
    {% set type = modules.re.sub('\\b(var)?char\\(\\d+\\)', 'varchar', type) %}
    {% set type = modules.re.sub('\\b(tiny|small)int\\b', 'integer', type) %}
    {% if modules.re.search('\\btime(stamp)?\\(([7-9]|1\\d)\\)', type) %}
        {% do highwater._refuse("Iceberg keeps microseconds, and would round a " ~ type ~ ". Cast the column to a precision of 6 in the model.") %}
    {% endif %}
    {{ return(modules.re.sub('\\b(time|timestamp)(\\(\\d\\)|(?= with))', '\\1(6)', type)) }}
{% endmacro %}


{% macro trino__hw_text(value, column) -%}
    {%- if column.kind == 'timestamptz' -%} cast(cast({{ value }} at time zone 'UTC' as timestamp(6)) as varchar)
    {%- elif column.kind == 'float' -%} cast(from_big_endian_64(to_ieee754_64(cast({{ value }} as double) + 0)) as varchar)
    {%- elif column.kind == 'binary' -%} lower(to_hex({{ value }}))
    {%- elif column.kind == 'nested' -%} json_format(cast({{ value }} as json))
    {%- else -%} cast({{ value }} as varchar)
    {%- endif -%}
{%- endmacro %}


{# Each value is a mark and, unless it is NULL, eight bytes. The result is a decimal, so that its sums do not overflow. #}
{% macro trino__hw_row_hash(columns) -%}
    cast(from_big_endian_64(xxhash64(concat(
    {%- for column in columns -%}
        coalesce(x'01' ||
        {%- if column.kind == 'integer' %} to_big_endian_64({{ column.quoted }})
        {%- else %} xxhash64(to_utf8({{ highwater._engine('text', column.quoted, column) }}))
        {%- endif %}, x'00'),
    {%- endfor %} x''))) as decimal(38, 0))
{%- endmacro %}


{% macro trino__hw_md5(text) -%}
    lower(to_hex(md5(to_utf8({{ text }}))))
{%- endmacro %}


{% macro trino__hw_hex_to_integer(text) -%}
    from_base({{ text }}, 16)
{%- endmacro %}


{# Trino has no temporary tables. A name is the same in every run, so what a crash leaves is replaced. #}
{% macro trino__hw_scratch_name(name) %}
    {{ return(api.Relation.create(target.database, target.schema, name) | string) }}
{% endmacro %}


{% macro trino__hw_create_scratch(form, name, sql) -%}
    create or replace {{ form }} {{ name }} as {{ sql }}
{%- endmacro %}


{# Iceberg cannot change a decimal's scale, so the table is replaced, in one commit. #}
{% macro trino__hw_widen(relation, column) %}
    {% set select = [] %}
    {% for stored in highwater._engine('describe', 'select * from ' ~ relation) %}
        {% set quoted = adapter.quote(stored.name) %}
        {% do select.append('cast(' ~ quoted ~ ' as ' ~ column.type ~ ') as ' ~ quoted if quoted == column.quoted else quoted) %}
    {% endfor %}
    {% set table_properties = dbt.properties() if this is defined and this == relation else '' %}
    {% do highwater._run('create or replace table ' ~ relation ~ ' ' ~ table_properties ~ ' as select ' ~ select | join(', ') ~ ' from ' ~ relation) %}
{% endmacro %}


{# Commits to one Iceberg table conflict, so threads take turns; `graph` is the one dict they share.
   Jinja cannot sleep, so a thread waits by querying. After a while it takes the holder for dead. #}
{% macro trino__hw_append(sql) %}
    {% for attempt in range(2000) %}
        {% if graph.setdefault('highwater_turn', thread_id) == thread_id %}
            {% break %}
        {% endif %}
        {% do highwater._run('select 1') %}
    {% endfor %}
    {% do highwater._run(sql) %}
    {% do graph.pop('highwater_turn', none) %}
{% endmacro %}
