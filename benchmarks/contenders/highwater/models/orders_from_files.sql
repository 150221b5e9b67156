{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}

{% call highwater.upsert(version='updated_at', deletes='keep') %}
    select * from {{ highwater.changed_files('../source/landing/dt=*/*.parquet') }}
{% endcall %}
