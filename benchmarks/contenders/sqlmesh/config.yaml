gateways:
  duckdb:
    connection:
      type: duckdb
      catalogs:
        warehouse: ../state/warehouse.duckdb
        source:
          type: duckdb
          path: ../source/source.duckdb
          read_only: true

model_defaults:
  dialect: duckdb

disable_anonymized_analytics: true
