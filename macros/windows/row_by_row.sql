{# Whether the window is known only to choose among the rows of the unfiltered SELECT. If not, the
   data is asked; see stage/second_look.sql. #}
{% macro _is_row_by_row(select) %}
    {% if not (select.is_filtered and select.windowed) %} {{ return(false) }} {% endif %}
    {% set outline = highwater._outline_with_windows(select.windowed) %}
    {% set windows = outline | selectattr("word", "in", ["_hw_window", "_hw_files"]) | list %}
    {% set clauses = windows | map(attribute="clause") | unique | list %}
    {% if not highwater._has_only_windows(select, outline) %} {{ return(false) }}
    {% elif clauses | reject("in", ["where", "from"]) | list %} {{ return(false) }}
    {% endif %}

    {# What the last SELECT reads does not matter if it is filtered after its joins, or if only the
       table that they start from is. #}
    {% set last_select = highwater._last_select(outline) %}
    {% set has_union = last_select | selectattr("clause", "eq", "union") | list %}
    {% if has_union or windows | selectattr("depth") | list %}
        {{ return(highwater._is_row_wise(outline)) }}
        {% elif "from" not in clauses %}
        {% set above_joins = last_select | rejectattr("clause", "eq", "from") | list %}
        {{ return(highwater._is_row_wise(above_joins)) }}
    {% endif %}
    {% set is_first_table = windows | length == 1 and windows[0].before == "from" %}
    {{ return(is_first_table and highwater._is_row_wise(last_select, joins=true)) }}
{% endmacro %}


{# Whether the windowed SELECT is the unfiltered one, with only `where` or `and` windows added. #}
{% macro _has_only_windows(select, windowed_outline) %}
    {% set remainder = highwater._without_window_filter(windowed_outline) %}
    {% set unfiltered = highwater._outline_with_windows(select.unfiltered) %}
    {% if "_hw_window" in remainder %} {{ return(false) }} {% endif %}
    {{ return(remainder == highwater._without_window_filter(unfiltered)) }}
{% endmacro %}


{% macro _outline_with_windows(text) %}
    {% set names = [] %}
    {% for call in highwater._marked_calls(text) %}
        {% do names.append("_hw_files" if call.window == "files" else "_hw_window") %}
    {% endfor %}
    {{ return(highwater._outline(highwater._fill_marks(text, names))) }}
{% endmacro %}


{% macro _without_window_filter(outline) %}
    {% set text = highwater._outline_text(outline) | replace(" where _hw_window and ", " where ") %}
    {{ return(text | replace(" and _hw_window ", " ") | replace(" where _hw_window ", " ")) }}
{% endmacro %}


{# The outline without its CTEs, and without what is in brackets in `from` and `where`. #}
{% macro _last_select(outline) %}
    {% set outer = namespace(clause=none) %}
    {% set parts = [] %}
    {% for part in outline %}
        {% if part.depth == 0 %} {% set outer.clause = part.clause %} {% endif %}
        {% set is_inside = outer.clause in ["from", "where"] and (part.depth or part.word == "(") %}
        {% if outer.clause != "with" and not is_inside %} {% do parts.append(part) %} {% endif %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}
