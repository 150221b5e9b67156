-- Only a warning: orders deleted at the source count as revenue until the next reconcile.
{{ config(severity='warn') }}

with
    in_source as (
        select coalesce(sum(orders.amount), 0) as revenue
        from {{ source('shop', 'orders') }} as orders
        inner join {{ ref('order_statuses') }} as statuses on orders.status = statuses.status
        where statuses.is_revenue
    ),

    in_mart as (select coalesce(sum(revenue), 0) as revenue from {{ ref('daily_revenue') }})

select in_source.revenue as source_revenue, in_mart.revenue as mart_revenue
from in_source
cross join in_mart
where in_source.revenue <> in_mart.revenue
