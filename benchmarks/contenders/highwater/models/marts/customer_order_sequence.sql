{{ config(materialized='incremental', unique_key=['customer_id', 'id']) }}

{% call highwater.derive(follows=[
    highwater.changes(ref('orders'), 'customer_id'),
]) %}
    select
        customer_id,
        id,
        row_number() over (partition by customer_id order by ordered_at, id) as order_number,
        sum(amount) over (partition by customer_id order by ordered_at, id) as amount_so_far
    from {{ ref('orders') }}
{% endcall %}
