{{ config(materialized='table') }}

select
    cast(orders.ordered_at as date) as order_date,
    products.category,
    count(*) as order_count,
    sum(orders.amount) as revenue
from {{ ref('orders') }} as orders
left join {{ ref('products') }} as products on orders.product_id = products.product_id
where orders.status <> 'returned'
group by cast(orders.ordered_at as date), products.category
