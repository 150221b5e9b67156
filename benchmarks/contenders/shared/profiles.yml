bench:
  target: duckdb
  outputs:
    duckdb: &duckdb
      type: duckdb
      path: ../state/warehouse.duckdb
      # In `main`, dbt 2 would take the source's tables for the models of the same names.
      schema: loaded
      attach:
        - path: ../source/source.duckdb
          read_only: true
    duckdb_4gb:
      <<: *duckdb
      settings:
        memory_limit: 4GB
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST') }}"
      port: "{{ env_var('PGPORT', '5432') | as_number }}"
      user: "{{ env_var('PGUSER') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('HIGHWATER_BENCH_DATABASE') }}"
      schema: public
    trino:
      type: trino
      host: "{{ env_var('TRINO_HOST') }}"
      port: "{{ env_var('TRINO_PORT') | as_number }}"
      user: "{{ env_var('TRINO_USER') }}"
      cert: true
      database: "{{ env_var('TRINO_CATALOG') }}"
      schema: "{{ env_var('HIGHWATER_BENCH_SCHEMA') }}"
