"""Derive models over two highwater tables, with a plain rebuild of each to compare with."""

import re
from collections import Counter
from dataclasses import dataclass

from harness import at

ORDERS = "id integer, customer integer, amount integer, day date, at_time timestamp(6)"
CUSTOMERS = "customer integer, city varchar"


def with_refs(sql):
    """`@name` is a model and `#name` a source."""
    sql = re.sub(r"@(\w+)", r"{{ ref('\1') }}", sql)
    return re.sub(r"#(\w+)", r"{{ source('raw', '\1') }}", sql)


@dataclass(frozen=True)
class Mart:
    sql: str
    follows: tuple = ()
    key: str | list | None = None

    def write(self, project, name="m", config=None, **options):
        calls = [f"highwater.changes({with_refs(call)})" for call in self.follows]
        follows = re.sub(r"{{ | }}", "", ", ".join(calls))
        arguments = "".join(f", {option}={value!r}" for option, value in options.items())
        config = {"unique_key": self.key, "incremental_strategy": None} | (config or {})
        project.model(
            f"derive(follows=[{follows}]{arguments})", with_refs(self.sql), name, **config
        )

    def check(self, project, name="m"):
        """The table holds exactly the rows that its SELECT gives now."""
        rebuilt = project.sql(re.sub(r"[@#]", "", self.sql))
        assert Counter(project.sql(f"select * from {name}")) == Counter(rebuilt), name


BY_CUSTOMER = ("@orders, 'customer'",)
BOTH_BY_CUSTOMER = (*BY_CUSTOMER, "@customers, 'customer'")
MARTS = {
    "totals": Mart(
        "select customer, sum(amount) as total, count(distinct day) as days "
        "from @orders where amount > 0 group by customer",
        BY_CUSTOMER,
        "customer",
    ),
    "details": Mart(
        "select o.id, o.customer, o.amount, c.city from @orders as o "
        "left join @customers as c on c.customer = o.customer",
        ("@orders, 'id'", "@customers, 'customer'"),
        "id",
    ),
    "by_day_and_city": Mart(
        "select o.day as on_day, c.city, count(*) as n from @orders as o "
        "left join @customers as c on c.customer = o.customer group by o.day, c.city",
        ("@orders, {'on_day': 'day'}", "@customers, 'city'"),
        ["on_day", "city"],
    ),
    "without_orders": Mart(
        "select customer from @customers as c "
        "where not exists (select 1 from @orders as o where o.customer = c.customer)",
        BOTH_BY_CUSTOMER,
    ),
    "running": Mart(
        "select id, customer, sum(amount) over (partition by customer order by id) as so_far "
        "from @orders",
        BY_CUSTOMER,
        "id",
    ),
    "twins": Mart(
        "select customer, 'order' as what from @orders "
        "union all select customer, city from @customers",
        BOTH_BY_CUSTOMER,
    ),
    "city_totals": Mart(
        "select city, sum(amount) as total from @details group by city",
        ("@details, 'city'",),
        "city",
    ),
    "big_spenders": Mart(
        "select t.customer, t.total, count(r.id) as n from @totals as t "
        "join @running as r on r.customer = t.customer where t.total > 20 group by 1, 2",
        ("@totals, 'customer'", "@running, 'customer'"),
    ),
    "unfollowed": Mart("select count(*) as n from @twins"),
}


def write_parents(project, **options):
    """`orders` follows a watermark and `customers` is a hash-diff."""
    project.upsert(name="orders", **options)
    customers = "select * from {{ source('raw', 'other') }}"
    project.model("upsert(deletes='hard')", customers, "customers", unique_key="customer")


def order(key, customer, amount=10, day=1, clock="10:00"):
    return key, customer, amount, f"2020-01-{day:02}", at(clock)
