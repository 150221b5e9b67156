{{ config(materialized='incremental', unique_key=['order_date', 'category']) }}

{% call highwater.derive(follows=[
    highwater.changes(ref('orders'), {'order_date': 'cast(ordered_at as date)'}),
    highwater.changes(ref('products'), 'category'),
]) %}
    select
        cast(orders.ordered_at as date) as order_date,
        products.category,
        count(*) as order_count,
        sum(orders.amount) as revenue
    from {{ ref('orders') }} as orders
    inner join {{ ref('order_statuses') }} as statuses on orders.status = statuses.status
    left join {{ ref('products') }} as products on orders.product_id = products.product_id
    where statuses.is_revenue
    group by cast(orders.ordered_at as date), products.category
{% endcall %}
