import gc
import os

import pytest
from dbt_common.tests import enable_test_caching
from engines import ENGINES
from harness import Project
from hypothesis import HealthCheck, Phase, settings
from runners import Command, InProcess

# Keeps parsed Jinja between runs. A change of --vars makes dbt parse everything again.
enable_test_caching()
# Otherwise a fifth of each dbt run goes to the collector.
gc.set_threshold(100_000)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
    max_examples=2,
    stateful_step_count=12,
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=40)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--engine", choices=ENGINES, default="duckdb")
    parser.addoption("--dbt2", metavar="COMMAND", help="run the scenarios on this dbt 2")
    parser.addoption("--all", action="store_true", help="on Trino, run every scenario")


def pytest_configure(config):
    for marker in [
        "engines(*names): the engines that a test runs on",
        "core: in the subset that runs on Trino and on dbt 1.12",
        "slow: left out of CI's run on Trino",
        "random: a property test, which draws its stories",
        "quick: in `make test`, as it protects a writer, a guarantee or a stored format",
        "dbt1: dbt 2 cannot do what it tests, or the test reaches into dbt 1",
        "dbt2: only for dbt 2",
    ]:
        config.addinivalue_line("markers", marker)


def runs_on(item, engine, everything):
    if marker := item.get_closest_marker("engines"):
        return engine in marker.args
    if "project" not in item.fixturenames:
        return engine == "duckdb"
    return engine != "trino" or everything or item.get_closest_marker("core")


def runs_with(item, is_dbt_2):
    if is_dbt_2:
        return not item.get_closest_marker("dbt1")
    return not item.get_closest_marker("dbt2")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "runner" not in item.fixturenames:
            item.add_marker("dbt1")

    engine, everything = config.getoption("engine"), config.getoption("all")
    is_dbt_2 = bool(config.getoption("dbt2"))
    items[:] = [
        item for item in items if runs_on(item, engine, everything) and runs_with(item, is_dbt_2)
    ]


@pytest.fixture(scope="session")
def engine(request):
    return request.config.getoption("engine")


@pytest.fixture(scope="session")
def runner(request):
    command = request.config.getoption("dbt2")
    return Command(os.path.abspath(command), is_dbt_2=True) if command else InProcess()


@pytest.fixture(scope="session")
def shared_project(engine, runner, tmp_path_factory):
    """One folder for each worker, so that dbt parses the macros once."""
    project = Project(tmp_path_factory.mktemp("project"), engine, runner)
    yield project
    project.engine.clear()


@pytest.fixture
def project(shared_project):
    shared_project.reset()
    return shared_project


@pytest.fixture
def status(project, capfd):
    """Runs the `status` operation, and returns what it printed."""

    def printed():
        result = project.operation("status")
        assert result.success, result.output
        return result.output + capfd.readouterr().out

    return printed
