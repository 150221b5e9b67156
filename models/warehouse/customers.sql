{{ config(materialized='incremental', incremental_strategy='merge', unique_key='customer_id') }}

{% call highwater.apply_changes(
    operation='op', sequence='change_seq', deletes='hard', ignore=['arrived_at']
) %}
    select * from {{ ref('stg_shop__customer_changes') }}
    {% if is_incremental() %}
        where {{ highwater.since_watermark('arrived_at', lookback='1 hour') }}
    {% endif %}
{% endcall %}
