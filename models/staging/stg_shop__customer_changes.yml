models:
  - name: stg_shop__customer_changes
    description: The CDC feed of the customers table, with its duplicates and in no order.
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
