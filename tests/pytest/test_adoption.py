import pytest
from harness import SOURCE, at, from_now

STOCK = f"""
{{{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}}}
select * from {SOURCE}
{{% if is_incremental() %}} where at_time > (select max(at_time) from {{{{ this }}}}) {{% endif %}}
"""


@pytest.mark.parametrize("deletes", ["hard", "soft"])
def test_a_stock_model_carries_on_and_deletes_nothing(project, deletes):
    project.write("models/m.sql", STOCK)
    project.source((1, "purged", at("01:00")), (2, "a", at("02:00")), (3, "b", at("10:00")))
    project.run()
    project.source((2, "a", at("02:00")), (3, "b", at("10:00")), (4, "late", at("09:30")))
    project.upsert(deletes=deletes)
    project.run()
    log = project.log()
    assert (log.mode, log.counts) == ("incremental", (2, 1, 0, 0))
    assert log.watermark_before == "2020-01-01 10:00:00"
    project.run()
    assert (project.log().mode, len(project.rows())) == ("incremental", 4)


@pytest.mark.parametrize("change", [{"select": "*, 1 as extra"}, {"window": None, "version": None}])
def test_a_first_run_that_reads_everything_still_deletes_nothing(project, change):
    project.write("models/m.sql", STOCK)
    project.source((1, "purged", at("01:00")), (2, "a", at("02:00")))
    project.run()
    project.source((2, "a", at("02:00")))
    project.upsert(**change)
    project.run()
    assert project.rows() == [(1, "purged"), (2, "a")]


def test_keys_that_the_stock_model_doubled_are_named_and_repaired(project):
    project.write("models/m.sql", STOCK)
    doubled = [(1, "old", at("01:00")), (1, "new", at("02:00")), *[(2, "twice", at("03:00"))] * 2]
    project.source(*doubled, (3, "b", at("10:00")))
    project.run()
    project.sql("delete from src where id = 1")
    project.upsert(deletes="keep")
    project.refused("(id=1)", "(id=2)", "highwater_reconcile: true")
    project.run(reconcile=True)
    assert project.rows() == [(1, "new"), (2, "twice"), (3, "b")]


def test_a_coarser_key_does_not_drop_rows_unasked(project):
    project.upsert(key=["id", "status"], deletes="keep")
    project.source((1, "a", at("01:00")), (1, "b", at("02:00")))
    project.run()
    project.upsert(deletes="keep")
    project.refused("more than once", "(id=1)")


def test_status_tells_where_each_model_stands(project, capfd):
    def status():
        result = project.operation("status")
        assert result.success, result.output
        return result.output + capfd.readouterr().out

    project.upsert()
    project.history(name="past")
    assert "no loads" in status()
    project.source((1, "a", at("12:00")))
    project.run()
    project.add((2, "late", at("07:00")))
    project.run(reconcile=True)
    text = status()
    for words in [
        "at_time = 2020-01-01 12:00:00",
        "reconcile: 2 read, 1 inserted",
        "'6 hours'",
        "past",
    ]:
        assert words in text
    project.age_log(days=8)
    assert "due now" in status()


def test_rows_that_share_a_key_count_as_deleted_when_they_collapse(project):
    project.write("models/m.sql", f"{{{{ config(materialized='table') }}}} select * from {SOURCE}")
    project.source(*[(n % 10, "a", at(f"{n // 10}:00")) for n in range(200)])
    project.run()
    project.upsert()
    project.refused("more than once", "derive")
    project.refused("from 200 current rows to 10", "derive", reconcile=True)
    project.run(reconcile=True, allow_mass_delete=True)
    assert (project.log().rows_deleted, len(project.rows())) == (190, 10)


@pytest.mark.parametrize("flags", [[], ["--full-refresh"]])
def test_keys_made_in_a_new_way_do_not_double_the_kept_rows(project, flags):
    project.upsert(deletes="keep")
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.upsert(deletes="keep", select="id + 100 as id, status, at_time")
    project.refused("2 rows twice", "(id=101)", flags=flags)


def test_a_whole_read_says_how_many_rows_it_kept(project):
    project.upsert(deletes="keep")
    project.source((1, "a", at("01:00")), (2, "b", at("02:00")))
    project.run()
    project.source((3, "c", at("10:00")))
    project.upsert(deletes="keep", select="id, lower(status) as status, at_time")
    assert "kept 2 rows that the source lacks" in project.run()


@pytest.mark.dbt1
@pytest.mark.engines("duckdb", "postgres")
def test_a_microbatch_model_moves_to_derive_and_keeps_its_purged_days(project):
    days = [from_now(days=-age) for age in (3, 2, 1)]
    config = "materialized='incremental', incremental_strategy='microbatch', event_time='at_time'"
    config += f", batch_size='day', begin='{days[0]:%Y-%m-%d}'"
    config += ", unique_key='id'" if project.engine.name == "postgres" else ""
    select = f"select *, cast(at_time as date) as day from {SOURCE}"
    project.write("models/m.sql", f"{{{{ config({config}) }}}} {select}")
    table = {"name": "src", "config": {"event_time": "at_time"}}
    source = {"name": "raw", "schema": project.schema, "tables": [table]}
    project.write("models/sources.yml", {"sources": [source]})
    project.source(*[(id, "a", day) for id, day in enumerate(days)])
    project.run()

    project.source((1, "a", days[1]), (2, "a", days[2]), (3, "late", days[2]))
    follow = "highwater.changes(source('raw', 'src'), {'day': 'cast(at_time as date)'}, 'at_time')"
    frozen = f"day < date '{days[1]:%Y-%m-%d}'"
    project.model(f"derive(follows=[{follow}], deletes='keep', frozen={frozen!r})", select)
    project.run()
    assert project.rows() == [(0, "a"), (1, "a"), (2, "a"), (3, "late")]
    assert project.log().written == 1
