{{ config(materialized='incremental', unique_key='id') }}

select *, rank() over (partition by customer_id order by amount, id) as amount_rank
from {{ source('shop', 'orders') }}
