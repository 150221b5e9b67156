sources:
  - name: shop
    description: The shop's own database, written by `highwater generate` and `highwater next-day`.
    database: "{{ 'source' if target.type == 'duckdb' else target.database }}"
    schema: "{{ 'main' if target.type == 'duckdb' else target.schema ~ '_source' }}"
    tables:
      - name: orders
        description: Orders, updated in place and sometimes deleted.
        config:
          freshness:
            warn_after: {count: 2, period: hour}
            error_after: {count: 1, period: day}
          # The shop's clock is in the past, so the newest order's age is measured on that clock.
          # A real source needs only `loaded_at_field: updated_at`.
          loaded_at_query: >
            select current_timestamp - (max(clock_time) - max(updated_at))
            from {{ this }}, {{ this.replace_path(identifier='shop_clock') }}
      - name: products
        description: The catalogue. Prices change without a new `updated_at`.
      - name: payments
        description: Payments, append-only, with an incrementing id.
      - name: customers
        description: Customers as they stand now, with no stamp at all.
      - name: customer_changes
        description: A CDC feed of the customers table, delivered at least once and in any order.

  - name: landing
    description: The folder where the stores drop their files.
    config:
      enabled: "{{ target.type == 'duckdb' }}"
    tables:
      - name: sales
        description: One Parquet file of till sales for each store and day. A file may come late.
        config:
          meta:
            external_location: data/landing/sales/dt=*/*.parquet
