{% set columns = 'sale_id, store, product_id, quantity, sold_at, dt' %}

with
    in_files as (select {{ columns }} from {{ source('landing', 'sales') }}),

    loaded as (select {{ columns }} from {{ ref('sales') }}),

    not_loaded as (
        select *
        from in_files
        except
        select *
        from loaded
    ),

    in_no_file as (
        select *
        from loaded
        except all
        select *
        from in_files
    )

select sale_id
from not_loaded
union all
select sale_id
from in_no_file
