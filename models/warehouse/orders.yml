models:
  - name: orders
    description: >
      One row for each order. A run reads the rows stamped after the watermark less the lookback,
      and writes those that differ. Orders deleted at the source go at the weekly reconcile, or at
      a full refresh.
    data_tests:
      - highwater.matches_source:
          name: orders_matches_source
          description: The table has the same rows as its source.
          arguments:
            source: ref('stg_shop__orders')
      - highwater.healthy:
          name: orders_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
    columns:
      - name: order_id
        description: '{{ doc("order_id") }}'
        data_tests:
          - unique:
              description: No order is stored twice.
          - not_null:
              description: Every order has an id.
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
        data_tests:
          - relationships:
              name: orders_status_is_known
              description: Every status is one that the seed `order_statuses` lists.
              arguments:
                to: ref('order_statuses')
                field: status
      - name: ordered_at
        description: '{{ doc("ordered_at") }}'
      - name: updated_at
        description: '{{ doc("order_updated_at") }}'
