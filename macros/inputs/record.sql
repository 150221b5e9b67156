{# While a model follows a table, the table's loads keep a record of their changes beside it.
   apply/record.sql writes it, and docs/formats.md describes it. #}
{# The latest load of a table that highwater loads in this project, or none. #}
{% macro _parent_load(parent) %}
    {% if parent.kind != "table" or not highwater._declaration(parent.node) %}
        {{ return(none) }}
    {% endif %}
    {% set last = highwater._last_load(highwater._logged_name(parent.table)) %}
    {{ return(last if last and last.settings else none) }}
{% endmacro %}


{# What a parent's loads have changed since the one that its follower has `seen`:
     status  "unchanged", "changed", or "unknown" if the record cannot tell which rows did
     rows    a relation with their followed `columns`, before and after
     count   how many changed
   An unknown one may also say that the parent `has_writing_hook`. #}
{% macro _recorded_changes(parent, last, seen, columns) %}
    {% set record = highwater._existing_beside(parent.table, "changes") %}
    {% set all_rows = "select 1 from " ~ parent.sql %}
    {% set can_count = last.target_rows is not none and highwater._engine_has("cheap_count") %}
    {% if seen is none or seen > last.load_number %} {{ return({"status": "unknown"}) }}
    {% elif can_count and highwater._count_rows(all_rows) != last.target_rows %}
        {# Rows were added or removed by hand. #}
        {{ return({"status": "unknown"}) }}
    {% elif not record %}
        {{ return({"status": "unchanged" if seen == last.load_number else "unknown"}) }}
    {% endif %}

    {% set rows %}
        (select * from {{ record }} where _hw_load > {{ seen | int }})
    {% endset %}
    {% set query %}
        select
            count(*) as row_count,
            {{ highwater._count_if("_hw_action = 'unknown'") }} as unknown,
            sum(case when _hw_side = 'after' then _hw_rows end) as changed
        from {{ rows }} as recorded
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% if not found.row_count %} {{ return({"status": "unchanged"}) }}
    {% elif found.unknown %}
        {% set has_writing_hook = highwater._has_writing_hook(parent.node) %}
        {{ return({"status": "unknown", "has_writing_hook": has_writing_hook}) }}
    {% endif %}

    {% set recorded = highwater._engine("describe", "select * from " ~ record) if columns else [] %}
    {% if highwater._named(recorded, columns) | length < columns | length %}
        {{ return({"status": "unknown"}) }}
    {% endif %}
    {{ return({"status": "changed", "rows": rows | trim, "count": found.changed | int}) }}
{% endmacro %}
