{{ config(materialized='table') }}

select
    customer_id,
    count(*) as order_count,
    count(distinct product_id) as product_count,
    sum(amount) as amount,
    max(ordered_at) as last_ordered_at
from {{ ref('orders') }}
group by customer_id
