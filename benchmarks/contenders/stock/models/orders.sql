{{ config(
    materialized='incremental',
    incremental_strategy=var('strategy', 'merge'),
    unique_key='id',
    indexes=[{'columns': ['id']}, {'columns': ['updated_at']}] if target.type == 'postgres' else []
) }}

select * from {{ source('shop', 'orders') }}
{% if is_incremental() %}
    {% set amount, unit = var('lookback', '1 hour').rstrip('s').split(' ') %}
    where updated_at > timestamp '{{ latest("updated_at") }}' - interval '{{ amount }}' {{ unit }}
{% endif %}
