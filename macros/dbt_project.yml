# The package alone. The repository's root is the reference project, which shares this folder.
name: highwater
version: "0.1.0"
require-dbt-version: [">=1.11.0", "<2.0.0"]

macro-paths: ["."]
model-paths: []
seed-paths: []
test-paths: []
analysis-paths: []
snapshot-paths: []
function-paths: []

on-run-start: "{{ highwater.create_logs() }}"
