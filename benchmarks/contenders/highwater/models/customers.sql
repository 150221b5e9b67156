{{ config(materialized='incremental', unique_key='customer_id') }}

{% call highwater.upsert(deletes='hard') %}
    select * from {{ source('shop', 'customers') }}
{% endcall %}
