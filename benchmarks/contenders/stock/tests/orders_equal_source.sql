(
    select * from {{ source('shop', 'orders') }}
    except
    select * from {{ ref('orders') }}
)
union all
(
    select * from {{ ref('orders') }}
    except
    select * from {{ source('shop', 'orders') }}
)
