{{ config(materialized='incremental', incremental_strategy='merge', unique_key='order_id') }}

{% call highwater.reload(every=var('orders_reload_every')) %}
    select * from {{ ref('stg_shop__orders') }}
{% endcall %}
