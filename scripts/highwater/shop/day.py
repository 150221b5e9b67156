"""The shop's simulated clock, and the seeded randomness that each day draws on."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from faker import Faker

NIGHT_ONE = datetime(2024, 7, 1)
PRIME = 2**31 - 1


@dataclass(frozen=True)
class Day:
    """One day in the life of a shop that had `rows` orders on night one, the end of day 1."""

    rows: int
    seed: int
    number: int = 1

    @property
    def end(self) -> datetime:
        return NIGHT_ONE + timedelta(days=self.number - 1)

    @property
    def start(self) -> datetime:
        return self.end - timedelta(days=1)

    @property
    def has_deletes(self) -> bool:
        return self.number > 2

    def plus(self, days: int) -> "Day":
        return replace(self, number=self.number + days)

    def random(self, purpose: str) -> Random:
        """A stream for each purpose, so that changing one table leaves the others as they were."""
        return Random(f"{self.seed} {self.number} {purpose}")

    def faker(self, purpose: str) -> Faker:
        faker = Faker(use_weighting=False)
        faker.seed_instance(self.random(purpose).getrandbits(64))
        return faker

    def moment(self, random: Random) -> datetime:
        """A whole second after this day's start and before its end."""
        return self.start + timedelta(seconds=random.randrange(1, 24 * 3600))

    def draw(self, purpose: str, size: int, key: str = "n") -> str:
        """SQL for a number from 1 to `size` that looks random but depends only on `key`.

        It is plain integer arithmetic, so every engine draws the same numbers.
        """
        random = self.random(purpose)
        mixed = f"(({key} * {random.randrange(1, PRIME)} + {random.randrange(PRIME)}) % {PRIME})"
        return f"cast({mixed} * {mixed} % {PRIME} % {size} + 1 as integer)"
