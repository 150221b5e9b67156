with
    rebuilt as (
        select
            customer_id,
            order_id,
            row_number() over in_order as order_number,
            sum(amount) over in_order as amount_so_far
        from {{ ref('orders') }}
        window in_order as (partition by customer_id order by ordered_at, order_id)
    ),

    stored as (
        select customer_id, order_id, order_number, amount_so_far
        from {{ ref('customer_order_sequence') }}
    ),

    missing as (
        select *
        from rebuilt
        except all
        select *
        from stored
    ),

    surplus as (
        select *
        from stored
        except all
        select *
        from rebuilt
    )

select 'missing' as fault, customer_id, order_id
from missing
union all
select 'surplus' as fault, customer_id, order_id
from surplus
