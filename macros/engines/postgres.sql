{# Only the catalog knows a type's precision and length, so the query becomes a view for a moment. #}
{% macro postgres__hw_describe(sql) %}
    {% set query %}
        create temporary view highwater_describe as {{ sql }};
        select attname as name, format_type(atttypid, atttypmod) as type
        from pg_attribute
        where attrelid = 'pg_temp.highwater_describe'::regclass and attnum > 0
        order by attnum
    {% endset %}
    {% set columns = highwater._query(query) %}
    {% do highwater._run('drop view pg_temp.highwater_describe') %}
    {{ return(columns) }}
{% endmacro %}


{% macro postgres__hw_text(value, column) -%}
    {%- if column.kind in ['date', 'timestamp', 'timestamptz'] -%}
        coalesce(to_char(
            {{ value }}{{ " at time zone 'UTC'" if column.kind == 'timestamptz' }},
            'YYYY-MM-DD{{ ' HH24:MI:SS.US' if column.kind != 'date' }}'
        ), cast({{ value }} as varchar))
    {%- elif column.kind == 'float' -%}
        cast(cast(cast('x' || encode(float8send(case when {{ value }} = 'NaN' then 'NaN' else cast({{ value }} as float8) + 0 end), 'hex') as bit(64)) as bigint) as varchar)
    {%- elif column.kind == 'binary' -%} encode({{ value }}, 'hex')
    {%- elif column.kind == 'nested' -%} cast(to_json({{ value }}) as varchar)
    {%- else -%} cast({{ value }} as varchar)
    {%- endif -%}
{%- endmacro %}


{# json, xml and the geometric types have no equality. #}
{% macro postgres__hw_comparable(value, column) %}
    {{ return('cast(' ~ value ~ ' as text)' if column.kind in ['nested', 'other'] else value) }}
{% endmacro %}


{# The row's text is hashed, because the native hashes drop a numeric's sign and half of a bigint. #}
{% macro postgres__hw_row_hash(columns) -%}
    hashtextextended(cast(row(
    {%- for column in columns -%}
        {{ 'trim_scale(' ~ column.quoted ~ ')' if column.type == 'numeric' else column.quoted }}{{ ', ' if not loop.last }}
    {%- endfor -%}
    ) as text), 0)
{%- endmacro %}


{% macro postgres__hw_hex_to_integer(text) -%}
    cast(cast('x' || lpad({{ text }}, 16, '0') as bit(64)) as bigint)
{%- endmacro %}


{# Without statistics the planner takes a batch for large, and scans the target. #}
{% macro postgres__hw_create_scratch(form, name, sql) -%}
    {{ highwater.default__hw_create_scratch(form, name, sql) }}{{ '; analyze ' ~ name if form == 'table' }}
{%- endmacro %}


{# A column that a view selects cannot change type, so the views are dropped and made again. #}
{% macro postgres__hw_widen(relation, column) %}
    {% set query %}
        with recursive dependents (oid, depth) as (
            select {{ highwater._literal(relation) }}::regclass::oid, 0
            union
            select rule.ev_class, depth + 1
            from dependents
            join pg_depend as link on link.refobjid = dependents.oid and link.classid = 'pg_rewrite'::regclass
            join pg_rewrite as rule on rule.oid = link.objid and rule.ev_class <> dependents.oid
        )
        select
            format('drop view %s', oid::regclass) as undo,
            format(
                'create view %1$s %2$s as %3$s alter view %1$s owner to %4$s; comment on view %1$s is %5$L; %6$s',
                oid::regclass, 'with (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid), relowner::regrole, obj_description(oid, 'pg_class'),
                (
                    select string_agg(format('grant %s on %s to %s', privilege_type, oid::regclass, case grantee when 0 then 'public' else grantee::regrole::text end), '; ')
                    from aclexplode(relacl)
                )
            ) as redo
        from pg_class
        join (select oid, max(depth) as depth from dependents group by oid) as deepest using (oid)
        where relkind = 'v'
        order by depth
    {% endset %}
    {% set views = highwater._query(query) %}
    {% set alter = 'alter table ' ~ relation ~ ' alter column ' ~ column.quoted ~ ' type ' ~ column.type %}
    {% do highwater._run((views | reverse | map(attribute='undo') | list + [alter] + views | map(attribute='redo') | list) | join(';\n')) %}
{% endmacro %}


{# The name holds the table's oid: during a full refresh the old table still has its indexes. #}
{% macro postgres__hw_create_index(relation, expression) %}
    {% set table, expression = highwater._literal(relation), highwater._literal(expression) %}
    {% set block %}
        begin
            execute format(
                'create index if not exists %I on %s (%s)',
                'highwater_' || md5({{ table }}::regclass::oid || {{ expression }}), {{ table }}, {{ expression }}
            );
        exception when invalid_object_definition then
            raise notice 'not immutable, so not indexed: %', {{ expression }};
        end
    {% endset %}
    {% do highwater._run('do ' ~ highwater._literal(block) ~ '; analyze ' ~ relation) %}
{% endmacro %}


{% macro postgres__hw_lock(name) %}
    {% do highwater._run('select pg_advisory_xact_lock(hashtext(' ~ highwater._literal('highwater ' ~ name) ~ '))') %}
{% endmacro %}
