models:
  - name: orders_full_refresh
    description: >
      The same orders by periodic complete reload, for comparison. It is rebuilt when it is older
      than the var `orders_reload_every`, or under `--full-refresh`. Other runs leave it alone, so
      it is compared with the source only after a reload.
    data_tests:
      - highwater.matches_source:
          name: orders_full_refresh_matches_source
          description: The table has the same rows as its source.
          arguments:
            source: ref('stg_shop__orders')
      - highwater.healthy:
          name: orders_full_refresh_is_healthy
          description: Its last run succeeded, and it was reloaded within the last 8 days.
          arguments:
            max_age: 8 days
    columns:
      - name: order_id
        description: '{{ doc("order_id") }}'
      - name: customer_id
        description: '{{ doc("customer_id") }}'
      - name: product_id
        description: '{{ doc("product_id") }}'
      - name: quantity
        description: '{{ doc("quantity") }}'
      - name: amount
        description: '{{ doc("amount") }}'
      - name: status
        description: '{{ doc("status") }}'
      - name: ordered_at
        description: '{{ doc("ordered_at") }}'
      - name: updated_at
        description: '{{ doc("order_updated_at") }}'
