{{ config(materialized='incremental') }}

{% call highwater.history(key='id') %}
    select * from {{ source('shop', 'orders') }}
{% endcall %}
