-- Plain SQL, so that the load is also checked by something that shares no code with it.
select source_orders.order_id
from {{ source('shop', 'orders') }} as source_orders
where
    not exists (
        select 1
        from {{ ref('orders') }} as loaded
        where
            loaded.order_id = source_orders.order_id
            and loaded.updated_at = source_orders.updated_at
    )
