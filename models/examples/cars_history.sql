{{ config(materialized='incremental') }}

{% set as_of = var('highwater_as_of', '9999-01-01') | replace("'", "''") %}

{% call highwater.history(key='car') %}
    select
        car,
        hp
    from {{ ref('cars') }}
    where snapshot_at = (
        select max(taken.snapshot_at) from {{ ref('cars') }} as taken
        where taken.snapshot_at <= cast('{{ as_of }}' as timestamp(6))
    )
{% endcall %}
