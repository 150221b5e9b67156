"""A generated shop for the reference project to load: seeded, and on a clock fixed in the past."""
