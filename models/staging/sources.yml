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
      - name: products
        description: The catalogue. Prices change without a new `updated_at`.
        columns:
          - name: product_id
            description: '{{ doc("product_id") }}'
          - name: product_name
            description: '{{ doc("product_name") }}'
          - name: category
            description: '{{ doc("category") }}'
          - name: price
            description: '{{ doc("price") }}'
          - name: updated_at
            description: '{{ doc("product_updated_at") }}'
      - name: payments
        description: Payments, append-only, with an incrementing id.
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
      - name: customers
        description: Customers as they stand now, with no stamp at all.
        columns:
          - name: customer_id
            description: '{{ doc("customer_id") }}'
          - name: customer_name
            description: '{{ doc("customer_name") }}'
          - name: email
            description: '{{ doc("email") }}'
          - name: city
            description: '{{ doc("city") }}'
          - name: tier
            description: '{{ doc("tier") }}'
      - name: customer_changes
        description: A CDC feed of the customers table, delivered at least once and in any order.
        columns:
          - name: change_seq
            description: '{{ doc("change_seq") }}'
          - name: op
            description: '{{ doc("op") }}'
          - name: customer_id
            description: '{{ doc("customer_id") }}'
          - name: customer_name
            description: '{{ doc("customer_name") }}'
          - name: email
            description: '{{ doc("email") }}'
          - name: city
            description: '{{ doc("city") }}'
          - name: tier
            description: '{{ doc("tier") }}'
          - name: arrived_at
            description: '{{ doc("arrived_at") }}'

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
        columns:
          - name: sale_id
            description: The store, the date and the receipt's number.
          - name: store
            description: The store that made the sale.
          - name: product_id
            description: '{{ doc("product_id") }}'
          - name: quantity
            description: '{{ doc("quantity") }}'
          - name: sold_at
            description: When it was sold, in UTC.
          - name: dt
            description: The date of the file's partition.
