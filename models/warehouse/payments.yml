models:
  - name: payments
    description: >
      One row for each payment. The watermark is the id, and the lookback of 100 ids catches a
      payment that commits after later ones.
    data_tests:
      - highwater.matches_source:
          name: payments_matches_source
          arguments:
            source: ref('stg_shop__payments')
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
