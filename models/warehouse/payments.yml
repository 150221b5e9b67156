models:
  - name: payments
    description: >
      One row for each payment. The watermark is the id, and the lookback of 100 ids catches a
      payment that commits after later ones.
    data_tests:
      - highwater.matches_source:
          name: payments_matches_source
          description: The table has the same rows as its source.
          arguments:
            source: ref('stg_shop__payments')
      - highwater.healthy:
          name: payments_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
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
