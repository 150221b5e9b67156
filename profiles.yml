highwater:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: data/warehouse.duckdb
      threads: 4
      attach:
        - path: data/source.duckdb
          alias: source
          read_only: true
      # Only explains a missing or locked file. The package does not need it.
      plugins: &preflight
        - module: highwater.shop.preflight

    # A second database with no source. It receives history as deltas.
    mirror:
      type: duckdb
      path: data/mirror.duckdb
      plugins: *preflight

    # On a server, the source is in the schema <schema>_source.
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | int }}"
      user: "{{ env_var('PGUSER', 'postgres') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE', 'postgres') }}"
      schema: "{{ env_var('HIGHWATER_SCHEMA', 'shop') }}"
      threads: 4

    trino:
      type: trino
      method: "{{ 'ldap' if env_var('TRINO_PASSWORD', '') else 'none' }}"
      host: "{{ env_var('TRINO_HOST', 'localhost') }}"
      port: "{{ env_var('TRINO_PORT', '8080') | int }}"
      user: "{{ env_var('TRINO_USER', 'highwater') }}"
      password: "{{ env_var('TRINO_PASSWORD', '') }}"
      cert: true
      database: "{{ env_var('TRINO_CATALOG', 'iceberg') }}"
      schema: "{{ env_var('HIGHWATER_SCHEMA', 'shop') }}"
      threads: 4
