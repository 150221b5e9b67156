models:
  - name: stg_shop__customers
    description: The source's customers as they stand now. The CDC feed must add up to this.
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
