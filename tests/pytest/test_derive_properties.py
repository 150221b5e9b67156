"""Random stories for layered projects, each table compared with a plain rebuild after each run."""

import random
import re
import subprocess
import time

import pytest
from harness import at
from hypothesis import given
from marts import CUSTOMERS, MARTS, ORDERS, order, write_parents
from test_faults import KILLS
from test_properties import seeds

pytestmark = [pytest.mark.slow, pytest.mark.random]


def with_parents(names):
    """These marts and those that they read, parents first."""
    for name in reversed(MARTS):
        if name in names:
            names = {*names, *re.findall(r"@(\w+)", MARTS[name].sql)}
    return [name for name in MARTS if name in names]


class Story:
    def __init__(self, project, chance):
        self.project, self.chance, self.minute = project, chance, 0
        self.orders = {key: order(key, key % 3) for key in range(8)}
        self.customers = {0: "Oslo", 1: "Rome", 4: None}
        self.names = with_parents(chance.sample(list(MARTS), 3))
        self.routine_runs = self.scoped_runs = 0
        project.reset()
        write_parents(project, reconcile_every=chance.choice(["run", "7 days"]))
        self.write_marts()
        project.source(columns=ORDERS)
        project.source(columns=CUSTOMERS, table="other")

    def write_marts(self, failing=None):
        for name in self.names:
            config = {"post_hook": "select * from no_such_table"} if name == failing else {}
            MARTS[name].write(self.project, name, config)

    def change_the_sources(self):
        pick = self.chance.choice
        for _ in range(self.chance.randrange(1, 4)):
            self.minute += 7
            key, customer = self.chance.randrange(12), pick([*range(5), None])
            stamp = at(f"{10 + self.minute // 60}:{self.minute % 60:02}")
            row = (*order(key, customer, pick([0, 5, 20]), pick([1, 2, 3]))[:4], stamp)
            self.orders[key] = row
        if self.chance.random() < 0.4 and len(self.orders) > 4:
            del self.orders[pick(list(self.orders))]
        if self.chance.random() < 0.6:
            self.customers[self.chance.randrange(5)] = pick(["Oslo", "Rome", "Bern", None])
        if self.chance.random() < 0.3 and len(self.customers) > 2:
            del self.customers[pick(list(self.customers))]
        self.project.source(*self.orders.values())
        self.project.source(*self.customers.items(), table="other")

    def mishap(self):
        """Something that leaves some tables behind the others."""
        project, name = self.project, self.chance.choice(["orders", "customers", *self.names])
        what = self.chance.choice(["skip", "skip", "rebuild", "reconcile", "fail"])
        if what == "skip":
            self.run("--exclude", name)
        elif what == "rebuild":
            self.run("--select", name, "--full-refresh")
        elif what == "reconcile":
            self.run("--select", name, reconcile=True)
        else:
            self.write_marts(failing=self.chance.choice(self.names))
            assert not project.dbt("run").success
            self.write_marts()

    def run(self, *flags, **variables):
        self.project.run(*flags, allow_mass_delete=True, **variables)

    def load(self, is_routine):
        self.run()
        for name in self.names:
            MARTS[name].check(self.project, name)
            if is_routine and MARTS[name].follows:
                self.routine_runs += 1
                self.scoped_runs += self.project.log(name).mode == "incremental"


def test_every_table_equals_a_rebuild_and_routine_runs_are_scoped(project):
    @given(seeds)
    def story(chance):
        story = Story(project, chance)
        for day in range(12):
            story.change_the_sources()
            has_mishap = day > 0 and chance.random() < 0.4
            if has_mishap:
                story.mishap()
                story.change_the_sources()
            story.load(is_routine=day > 3 and not has_mishap)
        # A follow's first change is read whole, to test it, and may come on any day.
        follows = sum(len(MARTS[name].follows) for name in story.names)
        assert story.scoped_runs >= max(story.routine_runs - follows, story.routine_runs / 2)

    story()


@pytest.mark.engines("duckdb")
def test_a_process_killed_in_a_parent_or_its_follower_loses_no_change(project):
    chance = random.Random(13)
    names = with_parents(["city_totals"])
    write_parents(project, reconcile_every="run")
    for name in names:
        MARTS[name].write(project, name)
    project.source(columns=ORDERS)
    project.source(columns=CUSTOMERS, table="other")
    project.sql("insert into src select i, i % 999, 1, '2020-01-01', null from range(50000) t(i)")
    project.sql("insert into other select i, i % 300 from range(999) t(i)")
    project.run()

    starting = "hook" if project.runner.is_dbt_2 else "START sql"
    duration = None
    for day in range(1, KILLS * 2 + 2):
        project.sql(f"update src set customer = {day}, amount = {day} where id % 5000 = {day}")
        project.sql(f"delete from src where id = {10_000 + day * 7}")
        project.sql(f"update other set city = 'new {day}' where customer = {day * 3}")
        command = [project.runner.executable, "run"]
        with subprocess.Popen(
            command, cwd=project.folder, stdout=subprocess.PIPE, text=True
        ) as dbt:
            assert any(starting in line for line in dbt.stdout)
            began = time.monotonic()
            if duration:
                time.sleep(chance.uniform(0, duration))
                dbt.kill()
            else:
                assert any("highwater: city_totals" in line for line in dbt.stdout)
                duration = time.monotonic() - began
            dbt.stdout.read()
        project.run()
        for name in names:
            MARTS[name].check(project, name)
