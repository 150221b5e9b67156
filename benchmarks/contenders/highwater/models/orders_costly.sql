{{ config(materialized='incremental', unique_key='id') }}

{% call highwater.upsert(deletes='hard') %}
    select *, rank() over (partition by customer_id order by amount, id) as amount_rank
    from {{ source('shop', 'orders') }}
{% endcall %}
