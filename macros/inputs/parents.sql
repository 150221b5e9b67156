{# A watermark cannot see that a parent deleted a row, or wrote one with an old stamp. A parent that
   highwater loads can tell. Returns where each such parent stands, as `positions`, and a `reason`
   to read everything, or none. #}
{% macro _survey_parents(spec, select, state, logic) %}
    {% set seen = state.logged.get("inputs", {}) %}
    {% set positions = {} %}
    {% set outside = [] %}
    {% for parent in logic.upstream %}
        {% set last = highwater._parent_load(parent) %}
        {% if last %}
            {% set columns = highwater._mentioned(select.window.column, last.filled) %}
            {% set position = {"load": last.load_number | int, "columns": columns} %}
            {% do positions.update({last.relation: position}) %}

            {% if last.relation in seen and state.watermark is not none %}
                {% set last_read = seen[last.relation].load %}
                {% set changes = highwater._recorded_changes(parent, last, last_read, columns) %}
                {% set stamp = highwater._parent_stamp(select.window, logic, parent, columns) %}
                {% if highwater._escapes_window(spec, select.window, state, changes, stamp) %}
                    {% do outside.append(parent.name) %}
                {% endif %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% set reason = "as " ~ outside | join(" and ") ~ " changed rows that the window may miss" %}
    {{ return({"positions": positions, "reason": reason if outside else none}) }}
{% endmacro %}


{% macro _escapes_window(spec, window, state, changes, stamp) %}
    {% if changes.status != "changed" %} {{ return(changes.status == "unknown") }}
    {% elif not stamp %} {{ return(true) }}
    {% endif %}

    {% set escaped %}
        select 1
        from {{ changes.rows }} as recorded
        where (_hw_side = 'after' and not {{ highwater._is_in_window(state, window, stamp) }})
            {% if spec.mirrors and spec.deletes != "keep" %} or _hw_action = 'delete' {% endif %}
    {% endset %}
    {{ return(highwater._has_rows(escaped)) }}
{% endmacro %}


{# SQL over the parent's `columns` that brings its row into the window, or none if that is not plain
   from the text. A total, say, also changes for the group that a row has left. #}
{% macro _parent_stamp(window, logic, parent, columns) %}
    {% set references = highwater._table_references(logic.outline) %}
    {% set own = [] %}
    {% for reference in references if reference.path[-1] == parent.table.identifier | lower %}
        {% do own.append(reference) %}
    {% endfor %}
    {% if own | length != 1 or not highwater._is_row_wise(logic.outline, joins=true) %}
        {{ return(none) }}
    {% endif %}

    {% set words = highwater._outline_text(logic.outline) | replace('"', "") %}
    {% for name in columns if " as" ~ highwater._searchable(name) in words %}
        {{ return(none) }}
    {% endfor %}

    {% set tables = logic.upstream | selectattr("kind", "in", ["table", "unknown"]) | list %}
    {% if tables | length > 1 or window.expressions | length > 1 %}
        {{ return(highwater._stamp_in_join(window, own[0], columns)) }}
    {% elif highwater._input_names(window.column) | length != columns | length %} {{ return(none) }}
    {% endif %}
    {{ return("(" ~ highwater._unqualified(window.column) ~ ")") }}
{% endmacro %}


{# In a join, the window must name the parent's column with its alias, alone or in greatest(). #}
{% macro _stamp_in_join(window, reference, columns) %}
    {% set listed = highwater._searchable(window.column) | replace(" greatest ( ", " ") %}
    {% if not highwater._fits("[\\w .,)]*", listed) %} {{ return(none) }} {% endif %}

    {% for name in columns %}
        {% for qualifier in [reference.alias, reference.path[-1]] %}
            {% if highwater._searchable(qualifier ~ "." ~ name) in listed %}
                {{ return(highwater._quote(name)) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
