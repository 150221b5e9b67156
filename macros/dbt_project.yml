# The package alone. The repository's root is the reference project, which shares this folder.
name: highwater
version: "0.3.0"
require-dbt-version: [">=1.11.0", "<3.0.0"]

# From the top down: a macro calls only those of its own folder, and of the folders after it.
macro-paths:
  - public
  - data_tests
  - health
  - imports
  - deltas
  - load
  - apply
  - writers
  - stage
  - schema
  - inputs
  - windows
  - plan
  - logs
  - columns
  - engines
  - dbt
  - text
model-paths: []
seed-paths: []
test-paths: []
analysis-paths: []
snapshot-paths: []
function-paths: []

on-run-start: "{{ highwater.create_logs() }}"
on-run-end: "{{ highwater.log_health(results) }}"
