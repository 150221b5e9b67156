{#- A table's latest reconciles are kept apart from its latest loads: on a busy table they are rare
    enough to fall outside them. -#}
{%- set log_table = load_relation(highwater.load_log()) -%}

{% if log_table %}

with ranked as (

    select
        *,
        count(*) over (partition by relation) as total_loads,
        row_number() over (partition by relation order by load_number desc) as age,
        row_number() over (partition by relation, mode order by load_number desc) as age_in_mode
    from {{ log_table }}

)

select
    relation,
    model,
    total_loads,
    load_number,
    writer,
    mode,
    started_at,
    finished_at,
    watermark_type,
    watermark_after,
    lookback,
    max_lateness,
    coalesce(rows_read, 0) as rows_read,
    coalesce(rows_inserted, 0) as rows_inserted,
    coalesce(rows_updated, 0) as rows_updated,
    coalesce(rows_deleted, 0) as rows_deleted,
    coalesce(rows_missed, 0) as rows_missed,
    case when age <= 200 then 1 else 0 end as is_recent
from ranked
where age <= 200 or (mode = 'reconcile' and age_in_mode <= 50)
order by relation, load_number

{% else %}

select 1 as nothing where false

{% endif %}
