models:
  - name: sales
    description: >
      One row for each sale at a store's till. A run opens only the files that are new or changed,
      however old their partition is. DuckDB only.
    data_tests:
      - highwater.healthy:
          name: sales_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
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
      - name: _file
        description: The file that the row came from.
