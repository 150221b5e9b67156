models:
  - name: customers
    description: >
      One row for each current customer, built from the CDC feed alone. The test shows that the
      feed adds up to the source's own table.
    data_tests:
      - highwater.matches_source:
          name: customers_matches_source
          description: The table has the same rows as its source.
          arguments:
            source: ref('stg_shop__customers')
      - highwater.healthy:
          name: customers_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
    columns:
      - name: change_seq
        description: '{{ doc("change_seq") }}'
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
