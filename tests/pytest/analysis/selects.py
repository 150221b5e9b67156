"""A small schema, hard SELECTs over it, and a maker of more."""

SCHEMA = """
    create table o (id int, cid int, amount int, day date, note varchar);
    create table c (id int, name varchar, nid int, since timestamp);
    create table n (id int, label varchar, rate decimal(9, 2));
    create table blind (name varchar collate nocase, n int);
    create view staged (order_id, customer) as select id, cid, amount from o where amount > 0;
    create view tidy as select lower(trim(name)) as name, id from c;
    create view layered as select order_id, name from staged join tidy on tidy.id = customer;
    create macro doubled(x) as x * 2;
    create macro total(x) as sum(x);
    create macro recent(d) as d > current_date - 7;
    create macro counted() as (select count(*) from n);
"""

# For each table, the output columns of its routes. `?` marks a look-up, and `|` parts the
# readings of one table. A table with no route has a few words of the reason.
ROUTES = {
    "select id, amount + 1 as more from o where note <> ''": {"o": "id more"},
    "select cid, sum(amount) as total from o group by cid": {"o": "cid"},
    "select date_trunc('month', day) as m, count(*) from o group by 1": {"o": "m"},
    "select cid % 2 as odd, total(amount) from o group by all": {"o": "odd"},
    "select cid + 1 as cid, count(*) from o group by cid having count(*) > 1": {"o": "cid"},
    "select cid, day, count(*) from o group by cid, rollup (day)": {"o": "cid"},
    "select cid, count(*) from o group by rollup (cid)": {"o": "`rollup`"},
    "select cid + 1 as next, count(*) from o group by cid, rollup (cid + 1)": {"o": "`rollup`"},
    "select product(amount) from o": {"o": "no `group by`"},
    "select 'orders', count(*) from o": {"o": "no `group by`"},
    "select count(*) from o group by cid": {"o": "no output column"},
    "select cid, arg_max(id, id), string_agg(note, ',' order by note) from o group by 1": {
        "o": "cid"
    },
    "select distinct cid, doubled(amount) as twice from o": {"o": "cid twice"},
    "select cast(note as int) as number, count(*) from o where note in ('1', '01') group by 1": {
        "o": "number"
    },
    # Joins
    "select o.id, c.name from o join c on c.id = o.cid": {"o": "id", "c": "name"},
    "select o.id, c.name from o left join c on c.id = o.cid": {"o": "id", "c": "id? name"},
    "select o.cid, c.id from o full join c on c.id = o.cid": {"o": "cid id", "c": "cid id"},
    "select id, amount from o full join c using (id)": {"o": "id amount", "c": "id"},
    "select c.id, o.amount from o right join c on c.id = o.cid": {
        "o": "id amount",
        "c": "id",
    },
    "select o.amount from o left join c on o.id = o.amount and c.id = o.cid": {
        "o": "amount",
        "c": "amount?",
    },
    "select o.cid, coalesce(c.name, 'none') as name from o left join c on c.id = o.cid": {
        "o": "cid",
        "c": "cid name",
    },
    "select o.cid, k from o left join (select id, coalesce(nid, 9) as k from c) c on c.id = cid": {
        "o": "cid",
        "c": "cid k",
    },
    "select o.id, n.label from o left join c on c.id = o.cid left join n on n.id = c.nid": {
        "o": "id",
        "c": "id?",
        "n": "id? label",
    },
    "select o.id, sum(rate) from o, c, n where c.id = o.cid and n.id = c.nid group by 1": {
        "o": "id",
        "c": "id?",
        "n": "id?",
    },
    "select o.id, n.label from o left join c on c.id = o.cid join n on n.id = coalesce(c.nid, 1)": {
        "o": "id",
        "c": "id? label?",
        "n": "label",
    },
    "select coalesce(cid, amount) as k from o join c on c.id = coalesce(cid, amount)": {
        "o": "k",
        "c": "k",
    },
    "select c.id, total from c left join "
    "(select cid, sum(amount) as total from o group by 1) as t on cid = c.id": {
        "c": "id",
        "o": "id",
    },
    "select a.id, b.id as other from o as a join o as b on a.cid = b.id": {"o": "id other | other"},
    "select o.note from o join c on c.id = try_cast(o.note as int)": {"o": "note", "c": "note?"},
    "select o.note from o join c on c.id = o.note where o.note in ('1', '01')": {
        "o": "note",
        "c": "no output column",
    },
    "select cast(rate as varchar) as r from n join o on o.id = n.rate": {
        "n": "r",
        "o": "no output column",
    },
    "select o.id from o join c on c.id < o.cid": {"o": "id", "c": "no output column"},
    "select id, cid from o anti join c on c.id = o.cid": {"o": "id cid", "c": "cid"},
    "select cid, since from o asof left join (select distinct id, since from c) as c "
    "on c.id = o.cid and o.day >= c.since": {"o": "cid", "c": "cid"},
    "select c.id, x from c left join lateral "
    "(select c.id as x from o where cid = c.id limit 1) on true": {"c": "id", "o": "id"},
    "select id, part from o, unnest(string_split(note, '1')) as parts (part)": {"o": "id"},
    # Windows and limits
    "select id, cid, sum(amount) over (partition by cid order by id) from o": {"o": "cid"},
    "select id, cid, count(*) over (partition by cid, id), count(*) over w from o "
    "window w as (partition by cid)": {"o": "cid"},
    "select cid, rank() over (order by amount) from o": {"o": "no `partition by`"},
    "select id, amount from o qualify rank() over (partition by id order by amount) = 1": {
        "o": "id"
    },
    "select distinct on (cid) cid, amount from o order by cid, amount": {"o": "cid"},
    "select id from (select id, rank() over (order by amount) from o)": {"o": "id"},
    "select cid, r, name from (select cid, rank() over (order by id) as r from o) "
    "join c on c.id = cid": {"o": "no `partition by`", "c": "cid name"},
    "select id from o order by id limit 2": {"o": "`limit`"},
    # Subqueries
    "select id from c where exists (select 1 from o where cid = c.id)": {"c": "id", "o": "id"},
    "select name from c where id in (select cid from o)": {"c": "name", "o": "name?"},
    "select id from c where id not in (select cid from o)": {"c": "id", "o": "a subquery"},
    "select id, id in (select cid from o) as has from c": {"c": "id", "o": "a subquery"},
    "select id, (select max(amount) from o where cid = c.id) from c": {"c": "id", "o": "id"},
    "select id from o where amount > (select max(amount) / 2 from o)": {"o": "a subquery"},
    "select id from c where exists (select 1 from o where cid = c.id or amount = 1)": {
        "c": "id",
        "o": "a subquery",
    },
    "select cid from o group by cid having count(*) > (select count(*) from c where id = cid)": {
        "o": "cid",
        "c": "cid",
    },
    # Set operations
    "select id, 'o' as what from o union all select nid, name from c": {
        "o": "id what",
        "c": "id what",
    },
    "select id from o except select nid from c": {"o": "id", "c": "id"},
    "select id, cid from o union all by name select nid as cid, id from c": {
        "o": "id cid",
        "c": "id cid",
    },
    "select cast(id as varchar) as k from (select id from o union select rate from n)": {
        "o": "no output column",
        "n": "no output column",
    },
    # Views, CTEs and collations
    "select name, count(*) from tidy group by name": {"c": "name"},
    "select * from layered": {"o": "order_id", "c": "name"},
    "with o as (select cid from o), unused as (select * from n) "
    "select a.cid from o as a join o as b using (cid)": {"o": "cid | cid"},
    "select * exclude (note, day) replace (id + 1 as id) from o": {"o": "id cid amount"},
    "select name || '!' as loud, count(*) from blind group by name": {"blind": "grouped by"},
    "select c.id from c join blind using (name)": {"c": "id", "blind": "no output column"},
}


def random_select(chance, depth=3):
    """A SELECT of the integer columns a, b and v."""
    if depth == 0:
        return chance.choice(
            [
                "select id as a, cid as b, amount as v from o",
                "select id as a, nid as b, length(name) as v from c",
                "select id as a, id as b, 1 as v from n",
            ]
        )

    def value(*aliases):
        one, other = (f"{chance.choice(aliases)}.{chance.choice('abv')}" for _ in range(2))
        return chance.choice([one] * 5 + [f"{one} % 2", f"coalesce({one}, {other}, 1)"])

    def items(*aliases):
        return f"select {value(*aliases)} as a, {value(*aliases)} as b, {value(*aliases)} as v"

    x, y = (f"({random_select(chance, chance.randrange(depth))})" for _ in range(2))
    side = chance.choice(["inner", "left", "left", "right", "full"])
    on = f"{value('x')} = {value('y')}"
    extra = chance.choice(["true", "true", "x.v > 0", f"{value('x', 'y')} = {value('x', 'y')}"])
    key = value("x")
    return chance.choice(
        [
            *[f"{items('x', 'y')} from {x} as x {side} join {y} as y on {on} and {extra}"] * 4,
            f"{items('x')} from {x} as x {chance.choice(['semi', 'anti'])} join {y} as y on {on}",
            f"{items('x')} from {x} as x where {value('x')} = {value('x')}",
            f"{items('x')} from {x} as x where not exists (from {y} as y where {on})",
            f"{items('x')} from {x} as x where {key} in (select {value('y')} from {y} as y)",
            f"select a, b, (select count(*) from {y} as y where {on}) as v from {x} as x",
            f"select {key} as a, max(b) as b, count(*) as v from {x} as x group by 1",
            f"select a, b, count(*) as v from {x} as x group by a, rollup (b)",
            f"select a, b, count(*) over (partition by {key} order by v) as v from {x} as x",
            f"select distinct a, b, v % 2 as v from {x} as x",
            f"{x} {chance.choice(['union all', 'union', 'except', 'intersect all'])} {y}",
            f"from {x} order by a, b, v limit 3",
        ]
    )
