with
    rebuilt as (
        select
            cast(orders.ordered_at as date) as order_date,
            products.category,
            count(*) as order_count,
            sum(orders.amount) as revenue
        from {{ ref('orders') }} as orders
        left join {{ ref('products') }} as products on orders.product_id = products.product_id
        where
            orders.status in (
                select statuses.status
                from {{ ref('order_statuses') }} as statuses
                where statuses.is_revenue
            )
        group by cast(orders.ordered_at as date), products.category
    ),

    stored as (select order_date, category, order_count, revenue from {{ ref('daily_revenue') }}),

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

select 'missing' as fault, order_date, category
from missing
union all
select 'surplus' as fault, order_date, category
from surplus
