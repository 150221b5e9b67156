models:
  - name: stg_shop__payments
    description: Every payment in the source. Rows are only ever added.
    columns:
      - name: payment_id
        description: '{{ doc("payment_id") }}'
      - name: order_id
        description: '{{ doc("order_id") }}'
      - name: method
        description: '{{ doc("method") }}'
      - name: amount
        description: '{{ doc("amount") }}'
      - name: paid_at
        description: '{{ doc("paid_at") }}'
