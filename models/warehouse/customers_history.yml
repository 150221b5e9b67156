models:
  - name: customers_history
    description: >
      Every version of every customer, from a snapshot at each run. Read one moment of it with
      `highwater.as_of`, and carry it to another database with `highwater.delta_export`.
    data_tests:
      - highwater.matches_source:
          name: customers_history_matches_source
          description: The table has the same rows as its source.
          arguments:
            source: ref('stg_shop__customers')
      - highwater.valid_history:
          name: customers_history_is_valid
          description: No two versions of a row overlap, and a mirror has no gap.
      - highwater.healthy:
          name: customers_history_is_healthy
          description: Its last run succeeded, within the last 26 hours.
          arguments:
            max_age: 26 hours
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
      - name: checksum
        description: '{{ doc("checksum") }}'
      - name: from_ts
        description: '{{ doc("from_ts") }}'
      - name: until_ts
        description: '{{ doc("until_ts") }}'
