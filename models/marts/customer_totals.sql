{{ config(materialized='incremental', unique_key='customer_id') }}

{% call highwater.derive(follows=[highwater.changes(ref('orders'), 'customer_id')]) %}
    select
        customer_id,
        count(*) as order_count,
        count(distinct product_id) as product_count,
        sum(amount) as amount,
        max(ordered_at) as last_ordered_at
    from {{ ref('orders') }}
    group by customer_id
{% endcall %}
