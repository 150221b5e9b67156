{{ config(
    materialized='incremental',
    incremental_strategy=var('strategy', 'merge'),
    unique_key='id',
    indexes=[{'columns': ['id']}, {'columns': ['updated_at']}] if target.type == 'postgres' else []
) }}

select * from {{ source('shop', 'orders') }}
{% if is_incremental() %}
    where updated_at > timestamp '{{ latest("updated_at") }}' - interval '{{ var("lookback", "1 hour") }}'
{% endif %}
