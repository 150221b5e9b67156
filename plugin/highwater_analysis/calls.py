"""What each node of an expression is: an operator of SQL itself, or a call for the catalog."""

from collections.abc import Mapping

from sqlglot import exp

from highwater_analysis.catalog import Function, Kind, Stability
from highwater_analysis.parsing import unknown

PLAIN = Function()
CLOCK = Function(stability=Stability.WITHIN_A_QUERY)

# The engine's grammar has these, so its catalog does not.
KEYWORDS = {
    "coalesce": PLAIN,
    "ifnull": PLAIN,
    "try": PLAIN,
    "grouping": Function(Kind.AGGREGATE),
    "grouping_id": Function(Kind.AGGREGATE),
    "percentile_cont": Function(Kind.AGGREGATE),
    "percentile_disc": Function(Kind.AGGREGATE),
    "unnest": Function(Kind.SET),
}
VALUES = (exp.Column, exp.Literal, exp.Null, exp.Boolean, exp.Interval, exp.Array, exp.Struct)
OPERATORS = (
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow, exp.Neg, exp.DPipe),
    *(exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseLeftShift, exp.BitwiseRightShift),
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ),
    *(exp.Is, exp.In, exp.Between, exp.Like, exp.ILike, exp.SimilarTo, exp.Escape),
    *(exp.RegexpLike, exp.RegexpFullMatch, exp.And, exp.Or, exp.Not, exp.Paren, exp.Tuple),
    *(exp.Case, exp.If, exp.Cast, exp.AtTimeZone, exp.Extract, exp.Trim, exp.Substring),
    *(exp.StrPosition, exp.DayOfWeek, exp.Bracket, exp.Slice, exp.Dot),
    *(exp.JSONExtract, exp.JSONExtractScalar, exp.Lambda, exp.PropertyEQ),
)
PARTS = (
    *(exp.Identifier, exp.Var, exp.DataType, exp.DataTypeParam, exp.ColumnDef, exp.JSONPathPart),
    *(exp.JSONPath, exp.Star, exp.Distinct, exp.Order, exp.Ordered, exp.Where),
    *(exp.WindowSpec, exp.IgnoreNulls, exp.RespectNulls),
)
CLOCKS = (exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Localtime, exp.Localtimestamp)


def function_of(node: exp.Expr, functions: Mapping[str, Function]) -> Function:
    """What the node itself does, apart from its operands."""
    if isinstance(node, exp.Anonymous):
        name = node.name.lower()
        function = KEYWORDS.get(name) or functions.get(name)
        # After a dot, the name is another schema's, or takes its first argument from the left.
        if not function or isinstance(node.parent, exp.Dot) and node.arg_key == "expression":
            raise unknown(node)
        # DuckDB's catalog does not tell that age() counts from today.
        return CLOCK if name == "age" and len(node.expressions) == 1 else function
    if isinstance(node, exp.Filter | exp.WithinGroup):
        return Function(Kind.AGGREGATE)
    if isinstance(node, CLOCKS):
        return CLOCK
    if isinstance(node, VALUES + OPERATORS + PARTS):
        return PLAIN
    raise unknown(node)
