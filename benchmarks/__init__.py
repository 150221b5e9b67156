"""Time highwater beside stock dbt, dlt and SQLMesh on the same data."""
