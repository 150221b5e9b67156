with
    rebuilt as (
        select
            customer_id,
            count(*) as order_count,
            count(distinct product_id) as product_count,
            sum(amount) as amount,
            max(ordered_at) as last_ordered_at
        from {{ ref('orders') }}
        group by customer_id
    ),

    stored as (
        select customer_id, order_count, product_count, amount, last_ordered_at
        from {{ ref('customer_totals') }}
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

select 'missing' as fault, customer_id
from missing
union all
select 'surplus' as fault, customer_id
from surplus
