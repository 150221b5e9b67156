with
    rebuilt as (
        select
            orders.order_id,
            orders.ordered_at,
            orders.status,
            orders.amount,
            orders.customer_id,
            customers.city,
            orders.product_id,
            products.category
        from {{ ref('orders') }} as orders
        left join {{ ref('customers') }} as customers on orders.customer_id = customers.customer_id
        left join {{ ref('products') }} as products on orders.product_id = products.product_id
    ),

    stored as (
        select order_id, ordered_at, status, amount, customer_id, city, product_id, category
        from {{ ref('order_details') }}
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

select 'missing' as fault, order_id
from missing
union all
select 'surplus' as fault, order_id
from surplus
