import pytest
from harness import SOURCE, at

ROWS = [(n, "a", at("10:00")) for n in range(1, 4)]
MANY = [(n, "a", at("10:00")) for n in range(100)]


@pytest.mark.quick
@pytest.mark.core
def test_a_deleted_row_warns_until_a_reconcile(project):
    project.upsert()
    project.source(*ROWS)
    project.run()
    project.source(*ROWS[:2])
    project.run()
    result = project.test()
    assert result.status == "warn"
    assert "1 deleted at the source: (id=3)" in result.output
    assert "highwater_reconcile: true" in result.output
    project.run(reconcile=True)
    assert (project.log().counts, project.test().status) == ((2, 0, 0, 1), "pass")


def test_a_full_refresh_settles_deletes(project):
    project.upsert()
    project.source(*ROWS)
    project.run()
    project.source(*ROWS[:2])
    project.run("--full-refresh")
    assert project.rows("id") == [(1,), (2,)]


@pytest.mark.parametrize(
    ("every", "days", "mode"),
    [
        pytest.param(None, 6, "incremental", marks=pytest.mark.quick),
        pytest.param(None, 7, "reconcile", marks=pytest.mark.quick),
        ("run", 0, "reconcile"),
        ("never", 999, "incremental"),
    ],
)
def test_a_reconcile_comes_due_by_the_clock(project, every, days, mode):
    project.upsert(reconcile_every=every)
    project.source(*ROWS)
    project.run()
    project.source(*ROWS[:2])
    project.age_log(days)
    project.run()
    assert (project.log().mode, len(project.rows())) == (mode, 2 if mode == "reconcile" else 3)


@pytest.mark.quick
def test_a_soft_deleted_row_keeps_its_values_and_can_return(project):
    project.upsert(deletes="soft")
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.source((2, "b", at("10:00")))
    project.run(reconcile=True)
    assert project.rows("id, status, _deleted_at is null") == [(1, "a", False), (2, "b", True)]
    assert project.test().status == "pass"
    project.run(reconcile=True)
    assert project.log().written == 0

    project.add((1, "a", at("01:00")))
    assert project.test().status == "fail"
    project.run(reconcile=True)
    assert project.rows("id, _deleted_at") == [(1, None), (2, None)]


@pytest.mark.parametrize("deletes", [pytest.param("keep", marks=pytest.mark.quick), "soft"])
def test_a_full_refresh_carries_over_rows_that_the_source_purged(project, deletes):
    project.upsert(deletes=deletes)
    project.source(*ROWS)
    project.run()
    project.source((2, "edited", at("01:00")), ROWS[2])
    project.run("--full-refresh")
    assert project.rows() == [(1, "a"), (2, "edited"), (3, "a")]
    assert (project.log().mode, project.test().status) == ("full_refresh", "pass")


@pytest.mark.parametrize("left", [0, 49])
@pytest.mark.parametrize(
    "how",
    [
        pytest.param("reconcile", marks=pytest.mark.quick),
        "soft",
        "hash-diff",
        "history",
        "full refresh",
        "reload",
    ],
)
def test_a_source_that_lost_most_rows_is_refused(project, how, left):
    if how == "history":
        project.history(key="id")
    elif how == "hash-diff":
        project.upsert(None, version=None)
    elif how == "reload":
        project.model("reload(every='run')", f"select * from {SOURCE}", unique_key="id")
    else:
        project.upsert(deletes="soft" if how == "soft" else "hard", reconcile_every="run")
    flags = ["--full-refresh"] if how == "full refresh" else []
    project.source(*MANY)
    project.run()
    project.source(*MANY[:left])
    project.refused(f"from 100 current rows to {left}", "highwater_allow_mass_delete", flags=flags)
    project.run(*flags, allow_mass_delete=True)
    current = {"history": "until_ts is null", "soft": "_deleted_at is null"}.get(how, "true")
    assert len(project.rows("id", f"m where {current}")) == left


def test_half_a_table_or_most_of_a_small_one_may_go(project):
    project.upsert(None, version=None)
    for rows in (MANY, MANY[:50], MANY[:1]):
        project.source(*rows)
        project.run()
        assert len(project.rows()) == len(rows)


@pytest.mark.quick
@pytest.mark.parametrize("version", ["at_time", None])
def test_a_filter_of_the_users_own_never_makes_deletes(project, version):
    own = "{% if is_incremental() %} where id >= (select max(id) from {{ this }}) {% endif %}"
    writer = f"upsert(deletes='hard', version={version!r})".replace("None", "none")
    project.model(writer, f"select * from {SOURCE} {own}", unique_key="id")
    project.source(*ROWS)
    project.run()
    project.run()
    assert project.log().counts == (1, 0, 0, 0)
    project.run(reconcile=True)
    assert project.log().counts == (3, 0, 0, 0)


def test_a_filter_that_cannot_be_lifted_is_refused(project):
    project.source(*ROWS)
    project.model(
        "upsert(deletes='hard')",
        f"-- builds {{{{ this }}}}\nselect * from {SOURCE}",
        unique_key="id",
    )
    project.run()
    project.run()
    own = "where id >= (select max(id) from {{ this }})"
    project.model("upsert(deletes='hard')", f"select * from {SOURCE} {own}", unique_key="id")
    project.refused("own table", "is_incremental()")


def test_values_carried_in_the_models_own_table_outlive_a_reconcile_by_the_clock(project):
    body = f"""select src.*, {{% if is_incremental() %}} coalesce(own.first_status, src.status)
        {{% else %}} src.status {{% endif %}} as first_status
        from {SOURCE} as src
        {{% if is_incremental() %}} left join {{{{ this }}}} as own using (id) {{% endif %}}"""
    writer = "upsert(version='at_time', deletes='hard', reconcile_every='run')"
    project.model(writer, body + project.filter("'src.at_time'"), unique_key="id")
    project.source(*ROWS[:2])
    project.run()
    project.source((1, "z", at("01:00")))
    assert "deletes wait" in project.run()
    assert project.rows("id, status, first_status") == [(1, "z", "a"), (2, "a", "a")]
    project.run(reconcile=True)
    assert project.rows("id, status, first_status") == [(1, "z", "z")]


@pytest.mark.quick
def test_a_reload_rebuilds_when_due_and_is_compared_only_then(project):
    project.model("reload(every='7 days')", f"select * from {SOURCE}", unique_key="id")
    project.source(*ROWS)
    project.run()
    project.source((1, "edited", at("10:00")), ROWS[1])
    assert project.test().status == "fail"
    project.run()
    assert (project.log().counts, project.test().status) == ((0, 0, 0, 0), "pass")
    project.age_log(days=7)
    project.run()
    assert (project.log().mode, project.log().counts) == ("full_refresh", (2, 2, 0, 0))
    assert project.rows() == [(1, "edited"), (2, "a")]
