sources:
  - name: shop
    database: "{{ 'source' if target.type == 'duckdb' else target.database }}"
    schema: "{{ {'duckdb': 'main', 'postgres': 'source'}.get(target.type, target.schema ~ '_source') }}"
    tables:
      - name: orders
      - name: order_events
      - name: customers
      - name: products
