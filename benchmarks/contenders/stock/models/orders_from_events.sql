{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    post_hook="delete from {{ this }} where op = 'D'"
) }}

select * from {{ source('shop', 'order_events') }}
{% if is_incremental() %}
    where arrived_at > timestamp '{{ latest("arrived_at") }}' - interval '1 hour'
{% endif %}
qualify row_number() over (partition by id order by seq desc) = 1
