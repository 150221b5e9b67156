{{ config(materialized='incremental', incremental_strategy='merge', unique_key='order_id') }}

{% call highwater.upsert(version='updated_at', deletes='hard') %}
    select * from {{ ref('stg_shop__orders') }}
    {% if is_incremental() %}
        where {{ highwater.since_watermark('updated_at', lookback=var('orders_lookback')) }}
    {% endif %}
{% endcall %}
