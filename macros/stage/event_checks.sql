{# Refuses events that cannot be applied or put in order. Returns the counts of `deletes` and
   `truncates`. #}
{% macro _check_events(spec, shape, rows) %}
    {% set kinds = highwater._event_kinds() %}
    {% set faults = highwater._event_faults(spec, shape) %}
    {% set query %}
        select
            {%- for fault in faults %}
            {{ highwater._count_if(fault.condition) }} as fault_{{ loop.index }},
            {%- endfor %}
            {{ highwater._count_if("_hw_kind = " ~ kinds.delete) }} as deletes,
            {{ highwater._count_if("_hw_kind = " ~ kinds.truncate) }} as truncates
        from {{ rows }}
    {% endset %}
    {% set found = highwater._query(query)[0] %}

    {% for fault in highwater._flagged(faults, found, "fault_") %}
        {% do highwater._enforce(dict(
            fault,
            rows="select * from " ~ rows ~ " where " ~ fault.condition,
            columns=shape.identity + [shape.operation]
        )) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _event_faults(spec, shape) %}
    {% set faults = [
        {
            "condition": "_hw_kind is null",
            "cause": "some events have an operation code that means nothing",
            "way_out": "Map the codes to I, U, D and T (or c, r, u, d and t) in the SELECT.",
        },
        {
            "condition": highwater._any_null(shape.order),
            "cause": "some events have a NULL sequence, so their order is unknown",
            "way_out": "Correct the feed, or give them a sequence in the SELECT.",
        },
    ] %}

    {% set marker = highwater._debezium_marker().text %}
    {% if spec.unchanged == marker %} {{ return(faults) }} {% endif %}
    {% set declared = spec.unchanged | list if spec.unchanged is mapping else [] %}
    {% set columns = highwater._markers(shape, marker) %}
    {% set undeclared = highwater._without(columns, highwater._named(columns, declared)) %}
    {% if undeclared %}
        {% set condition %}
            _hw_kind = {{ highwater._event_kinds().upsert }}
            and ({{ undeclared | map(attribute="is_marked") | join(" or ") }})
        {% endset %}
        {% do faults.append({
            "condition": condition,
            "cause": "some events hold Debezium's marker for a value that was not sent",
            "way_out": "Give apply_changes unchanged='" ~ marker ~ "', to keep such values.",
        }) %}
    {% endif %}
    {{ return(faults) }}
{% endmacro %}
