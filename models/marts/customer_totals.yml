models:
  - name: customer_totals
    description: >
      Totals over each customer's orders, whatever their status. A run computes again only the
      customers whose orders changed.
    data_tests:
      - highwater.healthy:
          name: customer_totals_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
    columns:
      - name: customer_id
        description: '{{ doc("customer_id") }}'
      - name: order_count
        description: How many orders the customer has placed.
      - name: product_count
        description: How many different products they were for.
      - name: amount
        description: The sum of their amounts.
      - name: last_ordered_at
        description: When the latest was placed, in UTC.
