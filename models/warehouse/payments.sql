{{ config(materialized='incremental', incremental_strategy='merge', unique_key='payment_id') }}

{% call highwater.upsert(deletes='keep') %}
    select * from {{ ref('stg_shop__payments') }}
    {% if is_incremental() %}
        where {{ highwater.since_watermark('payment_id', lookback=100) }}
    {% endif %}
{% endcall %}
