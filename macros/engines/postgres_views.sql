{% macro postgres__hw_view_definitions(relations) %}
    select pg_get_viewdef(oid) as definition, relname as name
    from pg_class
    where
        relkind = 'v'
        and oid in (
            {%- for relation in relations %}
                to_regclass({{ highwater._literal(relation.include(database=false)) }})
                {{- "," if not loop.last }}
            {%- endfor %}
        )
{% endmacro %}


{# A column that a view selects cannot change type, so such views are dropped and made again. #}
{% macro postgres__hw_widen_statements(relation, columns) %}
    {% set query %}
        with recursive uses (user_oid, used_oid, used_column) as (
            select rule.ev_class, link.refobjid, link.refobjsubid
            from pg_depend as link
            join pg_rewrite as rule on rule.oid = link.objid and rule.ev_class <> link.refobjid
            where link.classid = 'pg_rewrite'::regclass and link.refclassid = 'pg_class'::regclass
        ),

        dependents (oid, depth) as (
            select user_oid, 1
            from uses
            join pg_attribute on attrelid = used_oid and attnum = used_column
            where used_oid = {{ highwater._literal(relation) }}::regclass
                and attname in (
                    {%- for column in columns %}
                    {{ highwater._literal(column.name) }}{{ "," if not loop.last }}
                    {%- endfor %}
                )
            union
            select user_oid, depth + 1 from dependents join uses on used_oid = dependents.oid
        )

        select
            view.oid::regclass::text as name,
            {{ highwater._view_obstacle() }} as obstacle,
            {{ highwater._view_creation() }} as creation
        from pg_class as view
        join (select oid, max(depth) as depth from dependents group by oid) as deepest using (oid)
        order by depth
    {% endset %}
    {% set views = highwater._query(query) %}

    {% for view in views if view.obstacle %}
        {% call highwater._refuse() %}
            {{ highwater._spelled(columns) }} must be widened, but {{ view.name }} depends on it
            and could not be made again exactly, because {{ view.obstacle }}.
            Drop {{ view.name }}, run the model, and create it again.
        {% endcall %}
    {% endfor %}

    {% set drops = [] %}
    {% for view in views | reverse %} {% do drops.append("drop view " ~ view.name) %} {% endfor %}
    {% set alters = highwater._retype_statements(relation, columns) %}
    {{ return(drops + alters + views | map(attribute="creation") | list) }}
{% endmacro %}


{# SQL for what _view_creation would lose of `view`, or NULL. #}
{% macro _view_obstacle() %}
    {% set obstacle %}
        case
            when view.relkind <> 'v' then 'it is not an ordinary view'
            when not pg_has_role(view.relowner, 'usage') then 'another role owns it'
            when exists (select from pg_rewrite where ev_class = view.oid and rulename <> '_RETURN')
                then 'it has rules'
            when exists (select from pg_seclabel where objoid = view.oid)
                then 'it has a security label'
            when exists (
                select from ({{ highwater._view_grants() }}) as grants
                where grantor <> view.relowner
            ) then 'a role other than its owner has granted rights on it'
            when exists (
                select from pg_depend
                where refobjid in (view.oid, view.reltype)
                    and refclassid in ('pg_class'::regclass, 'pg_type'::regclass)
                    and deptype = 'n'
                    and classid not in ('pg_rewrite'::regclass, 'pg_trigger'::regclass)
            ) then 'a function, policy or type depends on it'
        end
    {% endset %}
    {{ return(obstacle) }}
{% endmacro %}


{# A query for the rights on `view` and on its columns. #}
{% macro _view_grants() %}
    select '' as columns, *
    from aclexplode(coalesce(view.relacl, acldefault('r', view.relowner)))
    union all
    select format('(%I)', attname), rights.*
    from pg_attribute, aclexplode(attacl) as rights
    where attrelid = view.oid
{% endmacro %}


{# SQL for the statements that make `view` again. Default privileges would hand a new view to roles
   that the old one was taken from, so all rights are revoked before the old ones are granted. #}
{% macro _view_creation() %}
    {% set name = "view.oid::regclass" %}
    {% set role = "case grantee when 0 then 'public' else grantee::regrole::text end" %}
    {% set creation %}
        concat_ws(
            '; ',
            format(
                'create view %s %s as %s',
                {{ name }},
                'with (' || array_to_string(view.reloptions, ', ') || ')',
                pg_get_viewdef(view.oid)
            ),
            format('alter view %s owner to %s', {{ name }}, view.relowner::regrole),
            format('revoke all on %s from %s', {{ name }}, view.relowner::regrole),
            (
                select string_agg(format('revoke all on %s from %s', {{ name }}, {{ role }}), '; ')
                from pg_default_acl, aclexplode(defaclacl)
            ),
            (
                select string_agg(format(
                    'grant %s %s on %s to %s %s',
                    privilege_type,
                    columns,
                    {{ name }},
                    {{ role }},
                    case when is_grantable then 'with grant option' end
                ), '; ')
                from ({{ highwater._view_grants() }}) as grants
            ),
            (
                select string_agg(format(
                    'alter view %s alter %I set default %s',
                    {{ name }}, attname, pg_get_expr(adbin, adrelid)
                ), '; ')
                from pg_attrdef
                join pg_attribute on attrelid = adrelid and attnum = adnum
                where adrelid = view.oid
            ),
            (
                select string_agg(pg_get_triggerdef(oid), '; ')
                from pg_trigger
                where tgrelid = view.oid
            ),
            (
                select string_agg(format(
                    'comment on %s %s is %L',
                    replace(object.type, 'view column', 'column'), object.identity, description
                ), '; ')
                from pg_description, pg_identify_object(classoid, objoid, objsubid) as object
                where (classoid = 'pg_class'::regclass and objoid = view.oid)
                    or (
                        classoid = 'pg_trigger'::regclass
                        and objoid in (select oid from pg_trigger where tgrelid = view.oid)
                    )
            )
        )
    {% endset %}
    {{ return(creation) }}
{% endmacro %}
