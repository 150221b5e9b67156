"""Tests an analysis against the data, knowing nothing of how it was made.

Tables are filled from a few values for each type, so that rows join and pass filters. Data can
refute a route, and never supply one.
"""

import re
from collections import Counter
from contextlib import suppress

import duckdb
from highwater_analysis import filtered_sql, reached_sql

SAMPLES = {
    "INT": ["0", "1", "2", "3"],
    "DECIMAL|DOUBLE|FLOAT": ["0", "1", "1.5", "2"],
    "VARCHAR": ["a", "A", "1", "01", ""],
    "DATE": ["2020-01-01", "2020-01-02", "2020-02-01"],
    "TIMESTAMP": ["2020-01-01 00:00:00", "2020-01-01 10:00:00", "2020-02-01 00:00:00"],
    "BOOLEAN": ["true", "false"],
}


class Refuted(AssertionError):
    pass


class SetAside(Exception):
    """On this data the SELECT fails, or depends on the order of its rows."""


class Checker:
    def __init__(self, db, analysis, chance):
        self.db, self.analysis, self.chance = db, analysis, chance
        self.sql = analysis.sql
        self.tables = sorted(analysis.dependencies.columns, key=lambda table: table.path)
        self.types = [row[1] for row in self.query(f"describe {self.sql}")]
        self.numbers = re.findall(r"\b\d{1,3}\b", self.sql)
        self.texts = re.findall(r"'(\w*)'", self.sql)
        # What the rounds have shown. A check that saw no row change has tested nothing.
        self.changed_rows = self.kept_rows = 0

    def run(self, rounds):
        for _ in range(rounds):
            with suppress(SetAside):
                self.play_round()
        return self

    def play_round(self):
        old = {table: self.new_rows(table, self.chance.randrange(1, 7)) for table in self.tables}
        routed = [table for table in self.tables if table in self.analysis.routes]
        changing = self.chance.sample(routed, self.chance.choice([1, len(routed)]) if routed else 0)
        new = {table: self.changed(table, old[table], table in changing) for table in self.tables}

        before, after = self.result_of(old), self.result_of(new)
        scopes = [
            self.scope(route, self.store_changes(table, old[table], new[table]))
            for table in changing
            for route in self.analysis.routes[table]
        ]
        for row in (before - after) + (after - before):
            self.changed_rows += 1
            if not any(is_in(row, scope) for scope in scopes):
                self.refute(f"{row} changed, outside {scopes}", old, new)

        for scope in [*scopes, *self.scopes_of_one_row(after)]:
            expected = Counter({row: n for row, n in after.items() if is_in(row, scope)})
            self.kept_rows += len(expected)
            if (found := self.filtered_result(scope)) != expected:
                self.refute(f"filtered inputs give {found} for {expected} in {scope}", new)

    def refute(self, problem, *states):
        """Rows that tie can come out in several ways, which is no fault of the analysis."""
        for state in states * 20:
            self.result_of(state)
        named = [{table.path[-1]: rows for table, rows in state.items()} for state in states]
        raise Refuted(f"{self.sql}\n{problem}\n{named}")

    def value(self, type):
        [values] = [each for pattern, each in SAMPLES.items() if re.search(pattern, type)]
        own = self.texts if type == "VARCHAR" else self.numbers if "0" in values else []
        return self.chance.choice(
            self.chance.choices([values, own or values, [None]], [6, 2, 1])[0]
        )

    def new_rows(self, table, count):
        return [tuple(self.value(each.type) for each in table.columns) for _ in range(count)]

    def changed(self, table, rows, is_changing):
        """Columns that the SELECT is said not to read get new values in every row."""
        read = self.analysis.dependencies.columns[table]
        rows = [
            tuple(
                value if column.name in read else self.value(column.type)
                for column, value in zip(table.columns, row, strict=True)
            )
            for row in rows
        ]
        if is_changing:
            rows = rows[self.chance.randrange(2) :] + self.new_rows(table, self.chance.randrange(2))
        return rows

    def store(self, name, table, rows):
        self.db.execute(f"delete from {name}")
        if rows:
            listed = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
            casts = [f"try_cast(col{n} as {each.type})" for n, each in enumerate(table.columns)]
            self.db.execute(f"insert into {name} select {', '.join(casts)} from (values {listed})")

    def store_changes(self, table, old, new):
        """The rows that came or went, as far as the columns that are read can tell."""
        read = self.analysis.dependencies.columns[table]

        def seen(rows):
            return Counter(
                tuple(
                    v if c.name in read else None for c, v in zip(table.columns, row, strict=True)
                )
                for row in rows
            )

        self.db.execute(f"create or replace temp table changed as from {table.sql} limit 0")
        self.store("changed", table, list((seen(old) - seen(new)) + (seen(new) - seen(old))))
        return "changed"

    def result_of(self, state):
        results = []
        for _ in range(2):
            for table, rows in state.items():
                self.store(table.sql, table, self.chance.sample(rows, len(rows)))
            try:
                results.append(self.rows(self.sql))
            except (duckdb.DataError, duckdb.InvalidInputException) as error:
                raise SetAside from error
        if results[0] != results[1]:
            raise SetAside
        return results[0]

    def scope(self, route, changed_rows):
        return {
            position: {value for (value,) in self.rows(reached_sql(values, changed_rows, type))}
            for position, values in route.items()
            if is_listable(type := self.types[position])
        }

    def scopes_of_one_row(self, result):
        row = self.chance.choice(list(result)) if result else ()
        positions = [n for n in range(len(row)) if is_listable(self.types[n])]
        return [{n: {row[n]}} for n in self.chance.sample(positions, min(2, len(positions)))]

    def filtered_result(self, scope):
        def is_wanted(position):
            type, values = self.types[position], scope[position]
            listed = ", ".join(f"cast({literal(value)} as {type})" for value in values)
            return lambda value: (
                f"list_position([{listed}], try_cast({value} as {type})) is not null"
            )

        sql = filtered_sql(self.analysis, {position: is_wanted(position) for position in scope})
        return Counter({row: n for row, n in self.rows(sql).items() if is_in(row, scope)})

    def rows(self, sql):
        """As text, so that 1 differs from 1.0, and lists can be counted."""
        return Counter(self.query(f"select cast(columns(*) as varchar) from ({sql}\n)"))

    def query(self, sql):
        return self.db.execute(sql).fetchall()


def is_listable(type):
    return bool(re.fullmatch(r"\w*INT\w*|VARCHAR|DATE|TIMESTAMP|BOOLEAN|DECIMAL\(.*\)", type))


def is_in(row, scope):
    return all(row[position] in values for position, values in scope.items())


def literal(value):
    return "null" if value is None else "'" + value.replace("'", "''") + "'"
