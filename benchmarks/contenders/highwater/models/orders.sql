{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}

{% call highwater.upsert(version='updated_at', deletes='hard') %}
    select * from {{ source('shop', 'orders') }}
    {% if is_incremental() %}
        where {{ highwater.since_watermark('updated_at', lookback=var('lookback', '1 hour')) }}
    {% endif %}
{% endcall %}
