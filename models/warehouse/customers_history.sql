{{ config(materialized='incremental') }}

{% call highwater.history(key='customer_id') %}
    select * from {{ ref('stg_shop__customers') }}
{% endcall %}
