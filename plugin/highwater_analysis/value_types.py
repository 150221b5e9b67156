"""The types of expressions, as far as it takes to tell that two are the same.

Equal values need not be identical: 1 = '01', and 1 = 1.00. A value is carried across `=` or a union
only within one type. The engine is not asked, so the result of a call has no type but the call
itself, such as "lower(text)".
"""

import re

from sqlglot import exp

from highwater_analysis.parsing import to_sql

INTEGER = re.compile(r"(TINY|SMALL|BIG|HUGE)?INT(EGER)?")
PLAIN = re.compile(r"BIGINT|TEXT|DATE|TIMESTAMP|TIMESTAMPTZ|BOOLEAN|UUID|DECIMAL\(\d+, ?\d+\)")
SPELLINGS = {"VARCHAR": "TEXT", "TIMESTAMP WITH TIME ZONE": "TIMESTAMPTZ"}


def with_type(column: exp.Column, type: str | None) -> exp.Column:
    column.meta["type"] = type
    return column


def engine_type(name: str) -> str:
    """One spelling for each type, and one for all signed integers."""
    name = name.upper()
    return "BIGINT" if INTEGER.fullmatch(name) else SPELLINGS.get(name, name.replace(", ", ","))


def is_plain(type: str | None) -> bool:
    """Whether two equal values of this type are identical. Floats have two zeros, for one."""
    return bool(type and PLAIN.fullmatch(type))


def type_of(expression: exp.Expr) -> str | None:
    expression = expression.unnest()
    if isinstance(expression, exp.Column):
        type: str | None = expression.meta["type"]
        return type
    if isinstance(expression, exp.Literal) and (expression.is_string or expression.is_int):
        return "TEXT" if expression.is_string else "BIGINT"

    # A collation or an unknown type passes through any function.
    types = [type_of(column) for column in expression.find_all(exp.Column)]
    if None in types:
        return None
    if isinstance(expression, exp.Cast):
        return engine_type(to_sql(expression.to))
    if _keeps_type(expression):
        operands = {type_of(operand) for operand in expression.iter_expressions()}
        if len(operands) == 1 and (operands == {"BIGINT"} or isinstance(expression, exp.Func)):
            return operands.pop()
    return to_sql(expression.transform(_as_its_type)).lower()


def _keeps_type(expression: exp.Expr) -> bool:
    is_choice = isinstance(expression, exp.Anonymous) and expression.name.lower() == "coalesce"
    return is_choice or isinstance(expression, exp.Add | exp.Sub | exp.Mul | exp.Mod)


def _as_its_type(node: exp.Expr) -> exp.Expr:
    return exp.var(type_of(node)) if isinstance(node, exp.Column) else node


def have_one_type(left: exp.Expr, right: exp.Expr) -> bool:
    type = type_of(left)
    return type is not None and type == type_of(right)
