seeds:
  - name: order_statuses
    description: The statuses of an order, and which of them count as revenue.
    columns:
      - name: status
        description: '{{ doc("status") }}'
        data_tests:
          - unique:
              description: No status is listed twice.
      - name: is_revenue
        description: Whether the shop keeps the money of an order with this status.

  - name: cars
    description: >
      Four daily snapshots of a small table, for the worked example of history. The cars and their
      horsepower are from R's `mtcars` data set (Motor Trend, 1974); the Mazda RX4's drop to 55 is
      invented.
    config:
      column_types:
        snapshot_at: timestamp(6)
    columns:
      - name: snapshot_at
        description: The moment at which the table held this row.
      - name: car
        description: The make and model.
      - name: hp
        description: Gross horsepower.
