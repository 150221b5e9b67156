{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}

{% call highwater.apply_changes(operation='op', sequence='seq', deletes='hard') %}
    select * from {{ source('shop', 'order_events') }}
    {% if is_incremental() %}
        where {{ highwater.since_watermark('arrived_at', lookback='1 hour') }}
    {% endif %}
{% endcall %}
