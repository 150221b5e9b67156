models:
  - name: customer_order_sequence
    description: >
      Each order's place among its customer's orders, from window functions. A run computes again
      only the customers whose orders changed.
    data_tests:
      - highwater.healthy:
          name: customer_order_sequence_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
    columns:
      - name: customer_id
        description: '{{ doc("customer_id") }}'
      - name: order_id
        description: '{{ doc("order_id") }}'
      - name: order_number
        description: 1 for the customer's first order, 2 for the second, and so on.
      - name: amount_so_far
        description: The sum of the customer's orders up to and including this one.
