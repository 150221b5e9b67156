"""SQL as sqlglot's tree, with each function under the name that the user wrote."""

from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.errors import SqlglotError
from sqlglot.parsers.duckdb import DuckDBParser

from highwater_analysis.problems import MOST_CHARACTERS, CannotAnalyze

DIALECT = DuckDB()
# These have words between their arguments.
OWN_GRAMMAR = ("CAST", "TRY_CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM")


class _Parser(DuckDBParser):
    # sqlglot would translate calls into its own terms. The engine's catalog is asked instead.
    FUNCTIONS = {}
    FUNCTION_PARSERS = {name: DuckDBParser.FUNCTION_PARSERS[name] for name in OWN_GRAMMAR}


def parse(sql: str) -> exp.Expr:
    if len(sql) > MOST_CHARACTERS:
        raise CannotAnalyze(f"its SQL has over {MOST_CHARACTERS:,} characters")
    try:
        statements = _Parser(dialect=DIALECT).parse(DIALECT.tokenize(sql), sql)
    except SqlglotError as error:
        raise CannotAnalyze("sqlglot cannot parse its SQL") from error
    if len(statements) != 1 or statements[0] is None:
        raise CannotAnalyze("its SQL is not one statement")
    return statements[0]


def to_sql(expression: exp.Expr) -> str:
    return expression.sql(DIALECT, comments=False)


def quote(name: str) -> str:
    return to_sql(exp.to_identifier(name, quoted=True))


def unknown(node: exp.Expr) -> CannotAnalyze:
    return CannotAnalyze(f"it has SQL that the analysis does not know: {to_sql(node)[:60]}")


def allow_only(node: exp.Expr, *parts: str) -> None:
    """Refuse a node that has a part which its caller does not handle."""
    for name, value in node.args.items():
        if value and name not in parts:
            raise unknown(value if isinstance(value, exp.Expr) else node)
