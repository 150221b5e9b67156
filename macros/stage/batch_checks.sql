{# The condition for a row that needs a key and has none. A truncate needs none. #}
{% macro _lacks_key(shape) %}
    {% if shape.matches_nulls or not shape.key %} {{ return("false") }} {% endif %}
    {{ highwater._any_null(shape.key) }}
    {% if shape.operation %} and _hw_kind <> {{ highwater._event_kinds().truncate }} {% endif %}
{% endmacro %}


{% macro _refuse_null_keys(shape, rows, count) %}
    {% set unkeyed %}
        select * from {{ rows }} where {{ highwater._lacks_key(shape) }}
    {% endset %}
    {% set cause %}
        {{ highwater._plural(count, "row") }} {{ "has" if count == 1 else "have" }}
        a NULL in the key
        ({{ highwater._spelled(shape.key) }})
    {% endset %}
    {% do highwater._enforce({
        "rows": unkeyed,
        "columns": shape.key + highwater._without(shape.order, shape.key),
        "cause": cause,
        "way_out": "Correct them at the source, or filter them out in the SELECT.",
    }) %}
{% endmacro %}


{% macro _check_snapshot_time(run, snapshot) %}
    {% if snapshot and snapshot.time > run.started_at %}
        {% call highwater._refuse() %}
            highwater_as_of is {{ snapshot.time }} UTC, in the future, and no snapshot could follow
            until then. Give a time that has passed.
        {% endcall %}
    {% endif %}
{% endmacro %}
