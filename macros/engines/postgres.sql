{% macro postgres__hw_traits() %}
    {{ return({"adapter": "postgres", "has": ["transactions"]}) }}
{% endmacro %}


{# Only the catalog knows a type's precision and length, so the query becomes a view for a
   moment. #}
{% macro postgres__hw_describe(sql) %}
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


{# json, xml and the geometric types have no equality. #}
{% macro postgres__hw_comparable(value) -%} cast({{ value }} as text) {%- endmacro %}


{# The row's text is hashed, because the native hashes drop a numeric's sign and half of a
   bigint. #}
{% macro postgres__hw_row_hash(columns) %}
    {% set hashed %}
        {%- for column in columns -%}
            {%- if column.type == "numeric" -%}
                trim_scale({{ column.quoted }})
            {%- else -%}
                {{ column.quoted }}
            {%- endif -%}
            {{ ", " if not loop.last }}
        {%- endfor -%}
    {% endset %}
    hashtextextended(cast(row({{ hashed }}) as text), 0)
{% endmacro %}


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


{# A column that a view selects cannot change type, so the views are dropped and made again. #}
{% macro postgres__hw_widen_statements(relation, columns) %}
    {% set query %}
        with recursive dependents (oid, depth) as (
            select {{ highwater._literal(relation) }}::regclass::oid, 0
            union
            select rule.ev_class, depth + 1
            from dependents
            join pg_depend as link
                on link.refobjid = dependents.oid and link.classid = 'pg_rewrite'::regclass
            join pg_rewrite as rule on rule.oid = link.objid and rule.ev_class <> dependents.oid
        )

        select
            format('drop view %s', oid::regclass) as undo,
            concat_ws(
                '; ',
                format(
                    'create view %s %s as %s',
                    oid::regclass,
                    'with (' || array_to_string(reloptions, ', ') || ')',
                    pg_get_viewdef(oid)
                ),
                format('alter view %s owner to %s', oid::regclass, relowner::regrole),
                format('comment on view %s is %L', oid::regclass, obj_description(oid, 'pg_class')),
                (
                    select string_agg(format(
                        'grant %s on %s to %s',
                        privilege_type,
                        oid::regclass,
                        case grantee when 0 then 'public' else grantee::regrole::text end
                    ), '; ')
                    from aclexplode(relacl)
                )
            ) as redo
        from pg_class
        join (select oid, max(depth) as depth from dependents group by oid) as deepest using (oid)
        where relkind = 'v'
        order by depth
    {% endset %}
    {% set views = highwater._query(query) %}
    {% set drops = views | reverse | map(attribute="undo") | list %}
    {% set alters = highwater._retype_statements(relation, columns) %}
    {{ return(drops + alters + views | map(attribute="redo") | list) }}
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
