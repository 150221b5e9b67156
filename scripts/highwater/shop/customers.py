"""Customers, and a CDC feed of their changes that arrives out of order and with duplicates."""

from highwater.shop.day import Day
from highwater.shop.sql import Row, Session, literals, pick, spread_over_month

MOVED_A_DAY = 30
NEW_A_DAY = 10
ERASED_A_DAY = 3
REPEATED_A_DAY = 5
NAMES = 250
TIERS = ["standard"] * 7 + ["silver"] * 2 + ["gold"]
COLUMNS = "customer_id bigint, customer_name varchar, email varchar, city varchar, tier varchar"


def first_count(day: Day) -> int:
    """One customer for every 20 orders, within bounds."""
    return min(max(day.rows // 20, 100), 50_000)


def create(db: Session, day: Day) -> None:
    faker, count = day.faker("customers"), first_count(day)
    first_name = pick(day, "first name", [faker.first_name() for _ in range(NAMES)])
    last_name = pick(day, "last name", [faker.last_name() for _ in range(NAMES)])
    city = pick(day, "city", [faker.city() for _ in range(NAMES)])
    db.run(f"create table customers ({COLUMNS})")
    db.run(f"""
        insert into customers
        select
            n, first_name || ' ' || last_name,
            lower(first_name || '.' || last_name) || cast(n as varchar) || '@example.com',
            city, {pick(day, "tier", TIERS)}
        from (
            select n, {first_name} as first_name, {last_name} as last_name, {city} as city
            from {db.numbers(count)}
        ) as people""")
    db.run(f"""
        create table customer_changes (
            change_seq bigint, op varchar, {COLUMNS}, arrived_at timestamp(6)
        )""")
    db.run(f"""
        insert into customer_changes
        select n, 'I', n, customer_name, email, city, tier, {spread_over_month(day, count)}
        from (select customer_id as n, customer_name, email, city, tier from customers) as people
        """)
    db.index("customer_changes", "arrived_at")


def advance(db: Session, day: Day) -> str:
    changes = _changes(db, day)
    latest = {row[0]: (op, row) for op, row in changes}
    db.replace("customers", "customer_id", latest, [r for op, r in latest.values() if op != "D"])
    events = _deliver(db, day, changes)
    db.insert("customer_changes", events)
    return f"{len(changes)} changes, sent as {len(events)} events out of order"


def _changes(db: Session, day: Day) -> list[tuple[str, Row]]:
    """The day's operations in the order they happened. Some customers change twice."""
    random, faker = day.random("customers"), day.faker("customers")
    newest = first_count(day) + (day.number - 2) * NEW_A_DAY
    drawn = literals(random.sample(range(1, newest + 1), MOVED_A_DAY))
    people = db.run(f"select * from customers where customer_id in ({drawn}) order by customer_id")
    random.shuffle(people)
    moved = [(key, name, email, faker.city(), tier) for key, name, email, _, tier in people]
    changes: list[tuple[str, Row]] = [("U", row) for row in moved]
    changes += [("U", (*row[:-1], "gold")) for row in moved[::3] if row[-1] != "gold"]
    for key in range(newest + 1, newest + NEW_A_DAY + 1):
        first, last = faker.first_name(), faker.last_name()
        email = f"{first}.{last}{key}@example.com".lower()
        changes.append(("I", (key, f"{first} {last}", email, faker.city(), "standard")))
    if day.has_deletes:
        changes += [("D", (row[0], None, None, None, None)) for row in moved[:ERASED_A_DAY]]
    return changes


def _deliver(db: Session, day: Day, changes: list[tuple[str, Row]]) -> list[Row]:
    """Number the changes, repeat some, and give each an arrival time unrelated to its number."""
    random = day.random("delivery")
    ((last_seq,),) = db.run("select max(change_seq) from customer_changes")
    events: list[Row] = [(seq, op, *row) for seq, (op, row) in enumerate(changes, last_seq + 1)]
    events += random.sample(events, REPEATED_A_DAY)
    # An event from an earlier day comes again too, and must not undo what happened since.
    events += db.run(f"""
        select distinct change_seq, op, customer_id, customer_name, email, city, tier
        from customer_changes
        where op = 'I' and customer_id = {changes[0][1][0]}""")
    return [(*event, day.moment(random)) for event in events]
