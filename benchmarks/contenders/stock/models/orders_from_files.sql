{# With the partition as its key, delete+insert replaces whole days. #}
{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='dt') }}

select * from read_parquet('../source/landing/dt=*/*.parquet', hive_partitioning = true)
{% if is_incremental() %}
    where dt > date '{{ latest("dt") }}' - 3
{% endif %}
