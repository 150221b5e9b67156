{{ config(materialized='incremental', unique_key='product_id') }}

{% call highwater.upsert(deletes='hard') %}
    select * from {{ source('shop', 'products') }}
{% endcall %}
