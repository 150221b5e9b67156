# The model returns only the rows to write, so `expect` is what the merge would receive.
# In a unit test the watermark is the greatest stamp in the fixture for `this`.
unit_tests:
  - name: orders_keeps_the_latest_version_of_each_order
    description: A first build collapses the versions and duplicates of a key to one row.
    model: orders
    overrides:
      macros: {is_incremental: false}
    given:
      - input: ref('stg_shop__orders')
        rows:
          - {order_id: 1, status: shipped, updated_at: "2024-06-30 09:30:00"}
          - {order_id: 1, status: placed, updated_at: "2024-06-30 09:00:00"}
          - {order_id: 2, status: placed, updated_at: "2024-06-30 10:00:00"}
          - {order_id: 2, status: placed, updated_at: "2024-06-30 10:00:00"}
    expect:
      rows:
        - {order_id: 1, status: shipped}
        - {order_id: 2, status: placed}

  - name: orders_reads_back_as_far_as_the_lookback
    description: A late order within the hour is loaded. An older one is left for the reconcile.
    model: orders
    overrides: &incremental_run
      macros: {is_incremental: true}
      vars: {orders_lookback: 1 hour}
    given:
      - &order_1_shipped_at_noon
        input: this
        format: sql # Other formats need the table to exist, and fail the first build.
        rows: |
          select
              cast(1 as bigint) as order_id,
              cast(null as bigint) as customer_id,
              cast(null as bigint) as product_id,
              cast(null as integer) as quantity,
              cast(null as decimal(12, 2)) as amount,
              cast('shipped' as varchar) as status,
              cast(null as timestamp(6)) as ordered_at,
              cast('2024-06-30 12:00:00' as timestamp(6)) as updated_at
      - input: ref('stg_shop__orders')
        rows:
          - {order_id: 2, status: placed, updated_at: "2024-06-30 12:30:00"}
          - {order_id: 3, status: placed, updated_at: "2024-06-30 11:40:00"}
          - {order_id: 4, status: placed, updated_at: "2024-06-30 07:00:00"}
    expect:
      rows:
        - {order_id: 2}
        - {order_id: 3}

  - name: orders_writes_a_change_that_kept_its_stamp
    description: Within the window, rows are compared by value and not only by stamp.
    model: orders
    overrides: *incremental_run
    given:
      - *order_1_shipped_at_noon
      - input: ref('stg_shop__orders')
        rows:
          - {order_id: 1, status: delivered, updated_at: "2024-06-30 12:00:00"}
    expect:
      rows:
        - {order_id: 1, status: delivered}

  - name: orders_skips_an_unchanged_row
    description: The lookback reads a loaded row again, and nothing is written for it.
    model: orders
    overrides: *incremental_run
    given:
      - *order_1_shipped_at_noon
      - input: ref('stg_shop__orders')
        rows:
          - {order_id: 1, status: shipped, updated_at: "2024-06-30 12:00:00"}
    expect:
      rows: []

  - name: orders_skips_an_older_version
    description: A row older than the stored one does not replace it.
    model: orders
    overrides: *incremental_run
    given:
      - *order_1_shipped_at_noon
      - input: ref('stg_shop__orders')
        rows:
          - {order_id: 1, status: placed, updated_at: "2024-06-30 11:30:00"}
    expect:
      rows: []
