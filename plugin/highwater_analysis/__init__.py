"""Works out how a change to a SELECT's inputs reaches its output. It knows nothing of dbt.

`binding` turns the SQL into a plan, `demand` drops what the output does not use, `operators`
carries each input's values through the rest, and `routes` reads the result off the output.
"""

from highwater_analysis.analysis import Analysis, analyze
from highwater_analysis.catalog import Catalog
from highwater_analysis.duckdb_catalog import read_catalog
from highwater_analysis.problems import CannotAnalyze
from highwater_analysis.queries import filtered_sql, reached_sql

__all__ = [
    "Analysis",
    "CannotAnalyze",
    "Catalog",
    "analyze",
    "filtered_sql",
    "reached_sql",
    "read_catalog",
]
