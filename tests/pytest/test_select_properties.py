"""Random SELECTs under a watermark: what a run writes is what a full build gives, or it refuses."""

import pytest
from harness import SOURCE, at
from hypothesis import given
from test_properties import seeds

pytestmark = [pytest.mark.slow, pytest.mark.random]

COLUMNS = "id integer, customer integer, amount integer, ts timestamp(6)"
WINDOW = "{% if is_incremental() %} where {{ highwater.since_watermark('ts') }} {% endif %}"
# Each step takes rows of those columns from ROWS, and gives such rows with one for each id.
STEPS = [
    "select * from ROWS as r where amount > 2",
    "select id, customer, amount * 3 as amount, ts from ROWS as r",
    "select r.id, r.customer, r.amount + o.amount as amount, r.ts from ROWS as r "
    "left join ALL as o on o.id = r.customer",
    "select r.id, r.customer, o.amount, r.ts from ROWS as r "
    "left join ROWS as o on o.id = r.customer",
    "select customer as id, customer, cast(sum(amount) as integer) as amount, max(ts) as ts "
    "from ROWS as r group by customer",
    "select id, customer, cast(sum(amount) over (partition by customer order by id) as integer) "
    "as amount, ts from ROWS as r",
    "select id, customer, lag(amount) over (order by id) as amount, ts from ROWS as r",
    "select * from ROWS as r where id % 2 = 0 union all select * from ALL as a where id % 2 = 1",
]


def draw_select(chance):
    """The SELECT for the model, and the same with no window as plain SQL."""
    sql = "select * from ALL as source_rows WINDOW"
    for step in chance.sample(STEPS, chance.randrange(1, 3)):
        sql = step.replace("ROWS", f"({sql})")
    model = sql.replace("ALL", SOURCE).replace("WINDOW", WINDOW)
    return model, sql.replace("ALL", "src").replace("WINDOW", "")


def test_every_written_row_is_a_full_builds_or_the_run_is_refused(project):
    outcomes = set()

    @given(seeds)
    def story(chance):
        project.reset()
        rows = {key: (key, key % 3, key + 3, at(f"{2 * key}:00")) for key in range(6)}
        is_edited = True
        for day in range(2, 14):
            if is_edited:
                model, plain = draw_select(chance)
                project.model("upsert(version='ts', deletes='hard')", model, unique_key="id")
            for key in chance.sample(range(9), chance.randrange(3)):
                rows[key] = (key, chance.randrange(4), chance.randrange(9), at("10:00", day))
            project.source(*rows.values(), columns=None if day > 2 else COLUMNS)

            before, everything = (
                set(project.rows("*") if "m" in project.tables() else []),
                project.everything(),
            )
            result = project.dbt("run", allow_mass_delete=True)
            if not result.success:
                assert "changes the answer" in result.output or "ahead of" in result.output
                assert project.everything() == everything
                outcomes.add("refused")
            else:
                after, fresh = set(project.rows("*")), set(project.sql(plain))
                assert after - before <= fresh, model
                if "was edited" in result.output:
                    assert after == fresh, model
                elif before and after - before:
                    outcomes.add("written")
            is_edited = not result.success or chance.random() < 0.2

    story()
    assert outcomes == {"refused", "written"}
