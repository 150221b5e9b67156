models:
  - name: products
    description: >
      One row for each product that the shop has ever sold. The source's stamp cannot be trusted,
      so every run compares whole rows. A withdrawn product stays, because old orders name it.
    data_tests:
      - highwater.matches_source:
          name: products_matches_source
          description: The table has the same rows as its source.
          arguments:
            source: ref('stg_shop__products')
      - highwater.healthy:
          name: products_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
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
      - name: _deleted_at
        description: When a load found the product gone from the source, or NULL while it is on sale.
