select change_seq, op, customer_id, customer_name, email, city, tier, arrived_at
from {{ source('shop', 'customer_changes') }}
