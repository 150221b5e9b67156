models:
  - name: stg_shop__products
    description: The source's catalogue as it stands now, one row for each product.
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
