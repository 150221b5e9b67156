models:
  - name: stg_shop__orders
    description: The source's orders as they stand now, one row for each.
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
