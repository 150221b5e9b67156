data_tests:
  - name: customer_order_sequence_matches_rebuild
    description: >
      `customer_order_sequence` equals its SELECT run over all orders.
  - name: customer_totals_matches_rebuild
    description: >
      `customer_totals` equals its SELECT run over all orders.
  - name: daily_revenue_matches_rebuild
    description: >
      `daily_revenue` equals its SELECT run over all orders.
  - name: order_details_matches_rebuild
    description: >
      `order_details` equals its SELECT run over all orders.
  - name: no_source_order_is_missing
    description: >
      Every order in the source is in `orders`. It shares no code with the package.
  - name: revenue_matches_source
    description: >
      Revenue adds up to the source's. It only warns, as deleted orders wait for a reconcile.
  - name: sales_match_files
    description: >
      `sales` holds exactly the rows of the files in the landing zone.
    config:
      enabled: "{{ target.type == 'duckdb' }}"
