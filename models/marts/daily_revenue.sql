with
    earning_orders as (
        select cast(orders.ordered_at as date) as order_date, orders.product_id, orders.amount
        from {{ ref('orders') }} as orders
        inner join {{ ref('order_statuses') }} as statuses on orders.status = statuses.status
        where statuses.is_revenue
    )

select
    earning_orders.order_date,
    products.category,
    count(*) as order_count,
    sum(earning_orders.amount) as revenue
from earning_orders
left join {{ ref('products') }} as products on earning_orders.product_id = products.product_id
group by earning_orders.order_date, products.category
