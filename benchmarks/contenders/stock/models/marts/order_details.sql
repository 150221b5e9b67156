{{ config(materialized='table') }}

select
    orders.id,
    orders.ordered_at,
    orders.status,
    orders.amount,
    orders.customer_id,
    customers.city,
    orders.product_id,
    products.category
from {{ ref('orders') }} as orders
left join {{ ref('customers') }} as customers on orders.customer_id = customers.customer_id
left join {{ ref('products') }} as products on orders.product_id = products.product_id
