{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='sale_id',
    enabled=target.type == 'duckdb'
) }}

-- depends_on: {{ source('landing', 'sales') }}
{% call highwater.upsert(version='sold_at', deletes='keep') %}
    select * from {{ highwater.changed_files('data/landing/sales/dt=*/*.parquet') }}
{% endcall %}
