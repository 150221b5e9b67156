"""highwater works where dbt itself works."""

import os
from uuid import uuid4

import pytest
import yaml
from harness import SOURCE, at

postgres = pytest.mark.engines("postgres")


@pytest.fixture
def role(project):
    name = f"role_{uuid4().hex[:8]}"
    project.sql(f"create role {name} login password '{os.environ['PGPASSWORD']}'")
    yield name
    project.sql(f"drop owned by {name} cascade; drop role {name}")


@postgres
def test_a_role_that_may_not_create_a_schema(project, role):
    project.source((1, "a", at("10:00")))
    project.sql(f"alter schema {project.schema} owner to {role}; grant all on src to {role}")
    project.targets(dev={"user": role})
    project.upsert()
    project.run()
    assert project.rows() == [(1, "a")]


@postgres
def test_a_session_that_may_only_read(project, role):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.sql(f"grant pg_read_all_data to {role}")
    project.sql(f"alter role {role} set default_transaction_read_only = on")
    project.targets(dev={"user": role})
    for command in (["compile"], ["docs", "generate"]):
        result = project.dbt(*command)
        assert result.success, result.output
    assert project.test().status == "pass"
    project.add((2, "b", at("11:00")))
    assert "1 missing: (id=2)" in project.test().output


@postgres
def test_unquoted_names_with_a_capital(project):
    settings = yaml.safe_load((project.folder / "dbt_project.yml").read_text())
    quoting = {"database": False, "schema": False, "identifier": False}
    project.write("dbt_project.yml", settings | {"quoting": quoting})
    project.targets(dev={"schema": project.schema.capitalize()})
    project.cdc("'at_time'", sequence="at_time", operation="status")
    project.source((1, "I", at("10:00")), (2, "D", at("10:00")))
    project.run()
    project.add((2, "I", at("09:30")), (3, "I", at("11:00")))
    project.run()
    assert (project.rows("id"), project.log().load_number) == ([(1,), (3,)], 2)


@postgres
def test_a_commit_that_fails_prints_no_line(project):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.sql("alter table m add unique (status) deferrable initially deferred")
    project.add((2, "a", at("11:00")))
    result = project.dbt("run")
    assert not result.success and "inserted" not in result.output


@postgres
@pytest.mark.parametrize("unchanged", [None, "~"])
def test_a_feed_with_fixed_width_and_domain_columns(project, unchanged):
    project.sql("create domain positive as integer check (value > 0)")
    project.cdc(unchanged=unchanged)
    columns = "id positive, op char(1), seq integer, land char(2), n positive, arrived timestamp"
    project.source((1, "I", 1, "NO", 1, at("10:00")), columns=columns)
    project.run()
    for seq in (2, 3):
        project.add((1, "U", seq, "SE", seq, at("11:00")), (2, "D", seq, None, None, at("11:00")))
        project.run()
    assert project.rows("id, land, n") == [(1, "SE", 3)]
    assert project.test().status == "pass"


@pytest.mark.slow
@pytest.mark.core
def test_history_with_more_columns_than_a_function_takes(project):
    columns = ", ".join(f"id + {n} as c{n}" for n in range(130))
    project.history(f"id, status, {columns}", key="id")
    project.source((1, "a", None), (2, "b", None))
    project.run()
    project.source((1, "a", None), (2, "edited", None))
    project.run()
    assert project.log().counts == (2, 0, 1, 0)


@pytest.mark.engines("trino")
def test_trino_with_no_views_and_a_list_that_it_cannot_compare(project):
    project.upsert(config={"views_enabled": False})
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("11:00")))
    project.run()
    assert project.rows() == [(1, "a"), (2, "b")]
    project.upsert(select="*, array[uuid()] as tokens", name="listed")
    project.refused("array(uuid)", "varchar", flags=["--select", "listed"])


@postgres
def test_views_on_a_widened_column_come_back_exactly(project, role):
    project.model("upsert(deletes='hard')", f"select * from {SOURCE}", unique_key="id")
    project.source((1, 1), columns="id integer, n integer")
    project.run()
    project.sql(f"""
        alter default privileges in schema {project.schema} grant select on tables to {role};
        create view untouched as select id from m;
        create view v with (security_barrier) as select id, n from m;
        create view above as select id from v;
        revoke all on v from {role};
        grant select (id) on v to {role} with grant option;
        comment on view v is 'a view'; comment on column v.n is 'it''s n';
        alter view v alter n set default 7;
        create function nothing() returns trigger language plpgsql as 'begin return null; end';
        create trigger t instead of insert on v for each row execute function nothing()""")
    facts = f"""select
        'untouched'::regclass::oid, has_table_privilege('{role}', 'v', 'select'),
        has_column_privilege('{role}', 'v', 'id', 'select with grant option'),
        has_table_privilege('{role}', 'above', 'select'),
        obj_description('v'::regclass), col_description('v'::regclass, 2),
        (select reloptions from pg_class where oid = 'v'::regclass),
        (select count(*) from pg_attrdef where adrelid = 'v'::regclass),
        (select tgname from pg_trigger where tgrelid = 'v'::regclass)"""
    before = project.sql(facts)

    project.sql("create rule r as on delete to v do instead nothing")
    project.source((1, 2**40), columns="id integer, n bigint")
    project.refused("v depends on it", "it has rules")
    project.sql("drop rule r on v")
    project.run()
    assert (project.rows("n", "v"), project.sql(facts)) == ([(2**40,)], before)
