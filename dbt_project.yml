name: highwater
version: "0.3.0"
profile: highwater
require-dbt-version: [">=1.11.0", "<3.0.0"]

test-paths: [tests/singular]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

# Projects that install the package get these hooks from it.
on-run-start: "{{ highwater.create_logs() }}"
on-run-end: "{{ highwater.log_health(results) }}"

vars:
  orders_lookback: 1 hour
  orders_reload_every: 7 days

models:
  highwater:
    staging:
      +materialized: view
      +docs: {node_color: "#7a8b99"}
    warehouse:
      +docs: {node_color: "#c77700"}
    marts:
      +docs: {node_color: "#7b4fa3"}
    # The worked example of history has dates of its own, so a plain build leaves it out.
    examples:
      +enabled: "{{ var('cars', false) }}"

seeds:
  highwater:
    cars:
      +enabled: "{{ var('cars', false) }}"

# dbt 2 cannot unit-test an incremental model before its table exists, so there they wait to be
# asked for: dbt test --vars '{unit_tests: true}'
unit_tests:
  highwater:
    +enabled: "{{ var('unit_tests', dbt_version.startswith('1.')) }}"
