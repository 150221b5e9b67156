"""Why an analysis stops, and the limits that stop it."""

import time

MOST_CHARACTERS = 200_000
MOST_SOURCES = 1_000
MOST_SECONDS = 5


class CannotAnalyze(Exception):
    """The SELECT must be read whole on every run. The message completes "as ..."."""


class Budget:
    """A CTE is analysed once for each use, so a short SELECT can still be a large one."""

    def __init__(self) -> None:
        self.deadline = time.thread_time() + MOST_SECONDS
        self.sources = 0

    def count_source(self) -> None:
        self.sources += 1
        if self.sources > MOST_SOURCES:
            raise CannotAnalyze(f"it uses tables, views and CTEs over {MOST_SOURCES:,} times")
        self.check_time()

    def check_time(self) -> None:
        if time.thread_time() > self.deadline:
            raise CannotAnalyze(f"analysing it takes over {MOST_SECONDS} seconds")
