sources:
  - name: shop
    database: "{{ 'source' if target.type == 'duckdb' else target.database }}"
    schema: "{{ 'main' if target.type == 'duckdb' else 'source' }}"
    tables:
      - name: orders
      - name: order_events
      - name: customers
      - name: products
