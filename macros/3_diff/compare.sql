{# Whether two rows differ in any of `columns`. NULL equals NULL. #}
{% macro _differ(columns, left, right) -%}
    {%- set tests = [] -%}
    {%- for column in columns -%}
        {%- do tests.append(
            highwater._comparable(left ~ '.' ~ column.quoted, column) ~ ' is distinct from ' ~ highwater._comparable(right ~ '.' ~ column.quoted, column)
        ) -%}
    {%- endfor -%}
    ({{ tests | join('\n                or ') or 'false' }})
{%- endmacro %}


{% macro _comparable(value, column) %}
    {{ return(highwater._engine('comparable', value, column) if column.kind in ['nested', 'other'] else value) }}
{% endmacro %}


{% macro _comparable_list(columns, named=false) -%}
    {% for column in columns %}{{ highwater._comparable(column.quoted, column) }}{{ ' as ' ~ column.quoted if named }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{# The table's rows in the aligned columns and types. #}
{% macro _stored_rows(load, condition='true') -%}
    select * from (select {{ highwater._project(load.table_columns, 'stored') }} from {{ load.target }}) as stored_rows
    {%- if condition != 'true' %} where {{ condition }}{% endif %}
{%- endmacro %}


{# A condition: the row, which goes by `alias`, has a key that `relation` has. #}
{% macro _has_key_in(load, alias, relation) -%}
    exists (select 1 from {{ relation }} as keyed where {{ highwater._equal(load.key, 'keyed', alias) }})
{%- endmacro %}


{# Whether the incoming row sorts before the stored one by `columns`. NULL is the oldest. #}
{% macro _is_older(columns) -%}
    {%- set incoming, stored = 'incoming.' ~ columns[0].quoted, 'stored.' ~ columns[0].quoted -%}
    ({{ incoming }} < {{ stored }} or ({{ incoming }} is null and {{ stored }} is not null)
    {%- if columns[1:] %} or ({{ incoming }} is not distinct from {{ stored }} and {{ highwater._is_older(columns[1:]) }}){% endif %})
{%- endmacro %}
