"""Real change events, through the SQL of docs/postgres-cdc.md exactly as it stands there."""

import random
import re
from collections import Counter

import pytest
from harness import ROOT

pytestmark = pytest.mark.engines("postgres")

PAGE = (ROOT / "docs" / "postgres-cdc.md").read_text()
RECIPE = dict(re.findall(r"```sql\n-- (.+?)\n(.*?)```", PAGE, re.DOTALL))
COLUMNS = "id, title, price, published_at, md5(body)"
KEYS = range(1, 21)


class Writers:
    """Three sessions whose random transactions overlap, and stay open across dbt runs."""

    def __init__(self, connect, seed):
        self.random = random.Random(seed)
        self.locked = {connect().cursor(): set() for _ in range(3)}

    def act(self, times):
        for _ in range(times):
            session = self.random.choice(list(self.locked))
            if self.locked[session] and self.random.random() < 0.3:
                session.execute("rollback" if self.random.random() < 0.15 else "commit")
                self.locked[session].clear()
            else:
                self.change_a_row(session)

    def change_a_row(self, session):
        choose = self.random.choice
        # One thread drives every session, so none may wait for another's row.
        taken = {key for other, keys in self.locked.items() if other is not session for key in keys}
        free = [key for key in KEYS if key not in taken]
        if len(free) < 2:
            return
        key, new_key = self.random.sample(free, 2)
        if not self.locked[session]:
            session.execute("begin")
        self.locked[session] |= {key, new_key}
        large = self.random.randbytes(4000).hex()  # too random to compress, so it is TOASTed
        values = {
            "key": key,
            "new_key": new_key,
            "title": choose([None, "", "null", 'it\'s "quoted" \\ é\n', f"title {new_key}"]),
            "price": choose([None, 0, self.random.randrange(10**9) / 100]),
            "at": choose([None, "2020-01-01 11:00:00.000001+05:30", "1999-12-31 23:59:59-08"]),
            "body": choose([None, "short", large, large, large]),
        }
        insert = (
            "insert into articles values (%(key)s, %(title)s, %(price)s, %(at)s, %(body)s) "
            "on conflict do nothing"
        )
        statements = [
            insert,
            insert,
            "update articles set title = %(title)s, price = %(price)s where id = %(key)s",
            "update articles set published_at = %(at)s where id = %(key)s",
            "update articles set body = %(body)s where id = %(key)s",
            "update articles set id = %(new_key)s where id = %(key)s "
            "and not exists (select from articles where id = %(new_key)s)",
            "delete from articles where id = %(key)s",
        ]
        session.execute(choose(statements), values)

    def commit(self):
        for session, keys in self.locked.items():
            session.execute("commit")
            keys.clear()


@pytest.fixture
def writers(project):
    project.sql(RECIPE["example table"])
    writers = Writers(project.engine.connect, seed=1)
    yield writers
    for session in writers.locked:
        session.connection.close()
    project.sql(
        "select pg_drop_replication_slot(slot_name) from pg_replication_slots "
        "where slot_name = 'highwater'"
    )


def land(project):
    project.sql(RECIPE["land"])
    project.sql(RECIPE["land"])  # as after a crash before the slot moved
    project.sql(RECIPE["advance"])


def run_and_compare(project):
    land(project)
    project.run()
    assert project.rows(COLUMNS, "articles_mirror") == project.rows(COLUMNS, "articles")


def kinds_of_event(project):
    query = "select operation, old_id is not null, body = '__unchanged__' from stg_article_changes"
    return Counter(project.sql(query))


# One test, because a slot's name is the server's and tests run side by side.
def test_the_recipe_mirrors_a_table(project, writers):
    source = {"name": "cdc", "schema": project.schema, "tables": [{"name": "wal2json_messages"}]}
    project.write("models/sources.yml", {"sources": [source]})
    for name, sql in RECIPE.items():
        if name.startswith("models/"):
            project.write(name, sql)

    # Rows change before the slot is made, and between that and the snapshot.
    for step in ("landing table", "slot", "snapshot"):
        writers.act(30)
        writers.commit()
        project.sql(RECIPE[step])

    seen = Counter()
    for run in range(8):
        writers.act(150)
        run_and_compare(project)
        # With old messages purged, unchanged values can come only from what earlier runs stored.
        if run % 3 == 2:
            seen += kinds_of_event(project)
            project.sql("delete from wal2json_messages")
    writers.commit()
    run_and_compare(project)

    # The seed gave every kind of event: (operation, changes the key, leaves the body out).
    updates = {("U", moved, unchanged) for moved in (False, True) for unchanged in (False, True)}
    assert set(seen) >= updates | {("I", False, False), ("D", False, True)}

    project.sql("truncate articles")
    writers.act(30)
    writers.commit()
    run_and_compare(project)

    # The slot is lost, and changes with it.
    project.sql("select pg_drop_replication_slot('highwater')")
    project.sql("delete from articles where id = (select min(id) from articles)")
    for step in ("slot", "snapshot"):
        project.sql(RECIPE[step])
    run_and_compare(project)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("table articles (id bigint primary key) partition by range (id)", "partitions"),
        ("table articles (id bigint primary key deferrable)", "deferrable"),
        ("table articles (id bigint)", "primary key"),
        ("unlogged table articles (id bigint primary key)", "logged table"),
    ],
)
def test_a_table_whose_changes_would_be_lost_is_refused_first(project, table, words):
    project.sql(f"create {table}")
    with pytest.raises(Exception, match=words):
        project.sql(RECIPE["landing table"])
