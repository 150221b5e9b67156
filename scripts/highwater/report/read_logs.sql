{# Prints what the report shows, as marked lines of JSON: each version of dbt shows a query's result
   in its own way. #}
{% if execute and (highwater is not defined or highwater.health is not defined) %}
    {{ print("highwater report: " ~ tojson({"kind": "no package"})) }}
{% elif execute %}
    {{ print("highwater report: " ~ tojson({"kind": "target", "name": target.name})) }}
    {% for table in highwater.health() %}
        {{ print("highwater report: " ~ tojson(dict(table, kind="table"))) }}
    {% endfor %}

    {# On a busy table, the latest reconciles are rare enough to fall outside the latest loads. #}
    {% set query %}
        select *, case when age <= 200 then 1 else 0 end as is_recent
        from (
            select
                *,
                count(*) over (partition by relation) as total_loads,
                row_number() over (partition by relation order by load_number desc) as age,
                row_number() over (partition by relation, mode order by load_number desc)
                    as age_in_mode
            from {{ highwater.load_log() }}
        ) as ranked
        where age <= 200 or (mode = 'reconcile' and age_in_mode <= 50)
        order by relation, load_number
    {% endset %}
    {% if load_relation(highwater.load_log()) %}
        {% set loads = run_query(query) %}
        {% for row in loads.rows %}
            {% set texts = {"kind": "load"} %}
            {% for name, value in zip(loads.column_names, row) if value is not none %}
                {% do texts.update({name: value | string}) %}
            {% endfor %}
            {{ print("highwater report: " ~ tojson(texts)) }}
        {% endfor %}
    {% endif %}
{% endif %}
select 1 as done
