"""On PostgreSQL, processes that load one model take turns, whatever their sessions are like."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from harness import at
from test_faults import MODES, set_transactions

pytestmark = pytest.mark.engines("postgres")


def start(project):
    command = [project.runner.executable, "run", "--no-write-json"]
    return subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True)


def race(project):
    """Start two runs, and let neither read its source until both are waiting. Returns each one's
    output."""
    gate = project.engine.connect()
    gate.cursor().execute("begin; lock table src")
    processes = [start(project), start(project)]
    waiting = (
        "select count(*) from pg_stat_activity "
        f"where wait_event_type = 'Lock' and application_name = '{project.schema}'"
    )
    while project.sql(waiting) != [(2,)] and all(each.poll() is None for each in processes):
        time.sleep(0.1)
    gate.close()
    return [process.communicate()[0] for process in processes]


@pytest.fixture
def session(project, monkeypatch, request):
    """The mode of a project whose sessions begin at `repeatable read`."""
    monkeypatch.setenv("PGOPTIONS", r"-c default_transaction_isolation=repeatable\ read")
    set_transactions(project, request.param, application_name=project.schema)
    project.upsert()
    project.source((1, "a", at("10:00")))
    return request.param


@pytest.mark.parametrize("session", MODES["postgres"], indirect=True)
def test_two_processes_that_load_one_model_take_turns(project, session):
    project.run()
    project.add((2, "b", at("11:00")))
    outputs = race(project)
    assert project.rows() == [(1, "a"), (2, "b")], outputs
    loads = project.rows("load_number, rows_inserted", "highwater_load_log")
    assert loads == [(1, 1), (2, 1), (3, 0)], outputs


@pytest.mark.parametrize("session", ["default"], indirect=True)
def test_two_processes_on_a_first_build_take_turns(project, session):
    outputs = race(project)
    loads = project.rows("load_number, rows_inserted", "highwater_load_log")
    assert loads == [(1, 1), (2, 0)], outputs


@pytest.mark.parametrize("session", ["autocommit"], indirect=True)
def test_a_post_hook_has_no_transaction_where_dbt_gives_it_none(project, session):
    project.upsert(config={"post_hook": "vacuum {{ this }}"})
    project.run()
    project.add((2, "b", at("11:00")))
    project.run()
    assert project.log().load_number == 2


@contextmanager
def pgbouncer(folder):
    """Yields the port of a pooler in transaction mode, which hands its sessions out in turn."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "users.txt").write_text('"{PGUSER}" "{PGPASSWORD}"'.format(**os.environ))
    settings = f"""
        [databases]
        * = host={os.environ["PGHOST"]} port={os.environ["PGPORT"]}
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = {port}
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users.txt
        pool_mode = transaction
        min_pool_size = 3
        server_round_robin = 1
    """
    (folder / "pgbouncer.ini").write_text(settings.replace("        ", ""))
    # It refuses to run as root.
    command = ["/usr/sbin/pgbouncer", "pgbouncer.ini", *["--user=nobody"] * (os.getuid() == 0)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("process up" in line for line in process.stderr)
            yield port
        finally:
            process.kill()


@pytest.mark.parametrize("mode", MODES["postgres"])
def test_a_failed_first_build_behind_a_pooler_leaves_no_lock(project, mode, tmp_path):
    with pgbouncer(tmp_path) as port:
        set_transactions(project, mode, port=port)
        project.source((1, "a", at("10:00")))
        project.upsert(select="id / 0 as id, status, at_time")
        assert "division by zero" in project.dbt("run").output
        holders = "select 1 from pg_locks where locktype = 'advisory' and objid::integer = "
        assert not project.sql(f"{holders} hashtext('highwater {project.schema}.m')")

        project.upsert()
        project.run()
        project.add((2, "b", at("11:00")))
        project.run()
    assert project.rows() == [(1, "a"), (2, "b")]
