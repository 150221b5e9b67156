"""highwater's plugin for dbt 1, which imports every installed module whose name starts with dbt_.

It only makes loads faster. Set HIGHWATER_PLUGIN=off to run without it.
"""

import os
from contextlib import suppress

if os.environ.get("HIGHWATER_PLUGIN") != "off":
    # It rests on parts of dbt that are not documented. Where they differ, dbt runs as it is.
    with suppress(Exception):
        from dbt_highwater import macros

        macros.install()
