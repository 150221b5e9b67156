{{ config(materialized='incremental', incremental_strategy='merge', unique_key='product_id') }}

{% call highwater.upsert(deletes='soft') %}
    select * from {{ ref('stg_shop__products') }}
{% endcall %}
