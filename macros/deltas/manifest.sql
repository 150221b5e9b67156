{# A delta is rows of history and a manifest. An open one has its `name`, `manifest` and `rows`. #}
{# Adds the row count, and a checksum of the rows in any order and of the rest of the manifest. #}
{% macro _with_checksum(manifest, rows, columns) %}
    {% set leading_digits %}substr({{ highwater._checksum(columns) }}, 1, 15){% endset %}
    {% set number = highwater._engine("hex_to_integer", leading_digits) %}
    {% set query %}
        select
            count(*) as row_count,
            cast(coalesce(sum(cast({{ number }} as decimal(38, 0))), 0) as varchar) as total
        from {{ rows }} as delta
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% set summed = dict(manifest, row_count=found.row_count, checksum=found.total | int) %}
    {% set json = highwater._json_object(dict(summed | dictsort)) %}
    {{ return(dict(summed, checksum=local_md5(json))) }}
{% endmacro %}


{# Returns the delta with its `columns`, each `is_filled` if it has a value, or refuses it. #}
{% macro _verify_delta(delta) %}
    {% set manifest = delta.manifest %}
    {% call highwater._refuse_any() %}
        {% if manifest is not mapping or "format_version" not in manifest %}
            {{ delta.name }} is not a delta, or is damaged: it has no manifest.
            Export it again with highwater.delta_export.
        {% elif manifest.format_version != 1 %}
            {{ delta.name }} has format version {{ manifest.format_version }},
            and this release reads version 1. Upgrade highwater.
        {% endif %}
    {% endcall %}

    {% set columns = highwater._columns_of("select * from " ~ delta.rows ~ " as delta") %}
    {% set found = highwater._with_checksum(manifest, delta.rows, columns) %}
    {% if found.row_count != manifest.row_count or found.checksum != manifest.checksum %}
        {% call highwater._refuse() %}
            {{ delta.name }} is damaged: its {{ found.row_count }} rows do not match the row count
            ({{ manifest.row_count }}) and checksum in its manifest. Export it again.
        {% endcall %}
    {% endif %}

    {% set query %}
        select
            {%- for column in columns %}
            count({{ column.quoted }}) as values_{{ loop.index }}{{ "," if not loop.last }}
            {%- endfor %}
        from {{ delta.rows }} as delta
    {% endset %}
    {% set counts = highwater._query(query)[0] %}
    {% set noted = [] %}
    {% for column in columns %}
        {% do noted.append(dict(column, is_filled=counts["values_" ~ loop.index] > 0)) %}
    {% endfor %}
    {{ return(dict(delta, columns=noted)) }}
{% endmacro %}


{# What a delta vouches for: a range, cut short at the table's latest change because snapshots may
   still follow that, and how many openings and closings the table has before each end. #}
{% macro _coverage(history, start, end) %}
    {% set span = highwater._history_span(history) %}
    {% if not span %}
        {% do highwater._refuse(history ~ " holds no versions yet. There is nothing to export.") %}
    {% endif %}
    {% set horizon = highwater._next_microsecond(span.latest) %}
    {% set covers_from = [start, horizon] | min %}
    {% set covers_until = [end or horizon, horizon] | min %}
    {% set events = highwater._events_before(history, [covers_from, covers_until]) %}
    {{ return({
        "origin_start": span.earliest,
        "covers_from": covers_from,
        "covers_until": covers_until,
        "events_before": events[0],
        "events_through": events[1],
    }) }}
{% endmacro %}
