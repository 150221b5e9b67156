{% macro _refuse_null_keys(shape, rows, count) %}
    {% set unkeyed %}
        select * from {{ rows }} where {{ highwater._any_null(shape.key) }}
    {% endset %}
    {% set cause %}
        {{ highwater._thousands(count) }} rows have a NULL in the key
        ({{ highwater._spelled(shape.key) }})
    {% endset %}
    {% do highwater._enforce({
        "rows": unkeyed,
        "columns": shape.key + highwater._without(shape.order, shape.key),
        "cause": cause,
        "way_out": "Correct them at the source, or filter them out in the SELECT.",
    }) %}
{% endmacro %}


{# Refuses events that cannot be applied or put in order. Returns the count of deletes. #}
{% macro _check_events(shape, rows) %}
    {% set is_unordered = highwater._any_null(shape.order) %}
    {% set query %}
        select
            {{ highwater._count_if("_hw_kind is null") }} as unknown,
            {{ highwater._count_if(is_unordered) }} as unordered,
            {{ highwater._count_if("_hw_kind = " ~ highwater._event_kinds().delete) }} as deletes
        from {{ rows }}
    {% endset %}
    {% set found = highwater._query(query)[0] %}

    {% if found.unknown %}
        {% set way_out %}
            Map the codes to I, U and D (or c, r, u and d) in the SELECT.
            A truncate, or any other event that changes rows, has to be sent as such events.
        {% endset %}
        {% do highwater._enforce({
            "rows": "select * from " ~ rows ~ " where _hw_kind is null",
            "columns": shape.identity + [shape.operation],
            "cause": found.unknown ~ " events have an operation code that means nothing",
            "way_out": way_out,
        }) %}
    {% elif found.unordered %}
        {% do highwater._enforce({
            "rows": "select * from " ~ rows ~ " where " ~ is_unordered,
            "columns": shape.identity + [shape.operation],
            "cause": found.unordered ~ " events have a NULL sequence, so their order is unknown",
            "way_out": "Correct the feed, or give them a sequence in the SELECT.",
        }) %}
    {% endif %}
    {{ return(found.deletes) }}
{% endmacro %}


{% macro _check_snapshot_time(run, snapshot) %}
    {% if snapshot and snapshot.time > run.started_at %}
        {% set message %}
            highwater_as_of is {{ snapshot.time }} UTC, in the future, and no snapshot could follow
            until then. Give a time that has passed.
        {% endset %}
        {% do highwater._refuse(message) %}
    {% endif %}
{% endmacro %}
