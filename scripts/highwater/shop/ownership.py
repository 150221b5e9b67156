"""Tell the shop's own databases from somebody else's, before anything is removed."""

import re

from highwater.errors import HighwaterError
from highwater.shop.databases import Database, Target

CLOCK = "shop_clock"
LOAD_LOG = "highwater_load_log"
SOURCE_TABLES = {"customer_changes", "customers", "orders", "payments", "products"}
STAGING_VIEWS = {f"stg_shop__{table}" for table in SOURCE_TABLES}
# Not read from models/: a model that a user adds there may hold the only copy of its rows.
BUILT = STAGING_VIEWS | {
    "cars",
    "cars_history",
    "customer_order_sequence",
    "customer_totals",
    "customers",
    "customers_history",
    "daily_revenue",
    "order_details",
    "order_statuses",
    "orders",
    "orders_full_refresh",
    "payments",
    "products",
    "sales",
}


def check_replaceable(target: Target) -> None:
    """Refuse unless the generator and the shop's models made everything in the target.

    A name such as `orders` proves nothing by itself. A source is the shop's if it has the
    generator's clock. A warehouse is if it has the load log, and either that source or the
    shop's staging views are there to show where its rows came from.
    """
    source = target.source.relations()
    generated = CLOCK in source
    _refuse(target.source, source - (SOURCE_TABLES | {CLOCK} if generated else set()))

    warehouses = [(warehouse, warehouse.relations()) for warehouse in target.warehouses]
    loaded_from_shop = generated or any(names & STAGING_VIEWS for _, names in warehouses)
    for warehouse, names in warehouses:
        is_shop = loaded_from_shop and LOAD_LOG in names
        _refuse(warehouse, {name for name in names if not (is_shop and _is_built(name))})


def _is_built(name: str) -> bool:
    """A model or seed, a table that dbt or the package keeps beside one, or a package log."""
    return name.startswith("highwater_") or re.split("__dbt_|__highwater_", name)[0] in BUILT


def _refuse(database: Database, strangers: set[str]) -> None:
    if strangers:
        raise HighwaterError(
            f"Nothing was changed: {database} holds tables that may not be the shop's "
            f"({', '.join(sorted(strangers)[:5])}). Move or remove it yourself, or start a "
            "shop elsewhere with `highwater init DIR`."
        )
