select customer_id, customer_name, email, city, tier from {{ source('shop', 'customers') }}
