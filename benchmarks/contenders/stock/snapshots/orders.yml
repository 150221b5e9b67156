snapshots:
  - name: orders_by_check
    relation: source('shop', 'orders')
    config:
      unique_key: id
      strategy: check
      check_cols: all
      hard_deletes: invalidate

  - name: orders_by_timestamp
    relation: source('shop', 'orders')
    config:
      unique_key: id
      strategy: timestamp
      updated_at: updated_at
      hard_deletes: invalidate
