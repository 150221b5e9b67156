{# What a writer returns. `fields` are added to these:
     sql           a query for the changes. Each is a row of the table as it will be, with:
                     _hw_action   'insert', 'update', 'delete' or, in history, 'close'. A 'stale'
                                  row is not written, but gets a second look. A 'rewrite' is
                                  removed and added as it was.
                     _hw_arrived  it is a new row or version, so its stamp tells how late it came
                     _hw_doubled  the table has its key more than once
     checks        what must hold before any is written; see columns/examples.sql
     row_count     how many there are, if that is known and all are inserts
     replaces_all  they take the place of every stored row
     matches_keys  they count on the table having one row for each key
     stored        a relation with the stored rows that they replace, among others, or none
     kept          a query for the stored rows that stay whatever the source has, or none
     older         a query for a feed's new events that are older than their rows, or none
     ledger        what to add to a feed's ledger, or none #}
{% macro _changes(fields) %}
    {% set changes = {
        "checks": [],
        "row_count": none,
        "replaces_all": false,
        "matches_keys": false,
        "stored": none,
        "kept": none,
        "older": none,
        "ledger": none,
    } %}
    {% do changes.update(fields) %}
    {{ return(changes) }}
{% endmacro %}
