{# Whether the window plainly only chooses among the rows of the unfiltered SELECT. If not, the data
   is asked; see stage/second_look.sql. `row_count` is how many rows the window gave. #}
{% macro _is_row_by_row(select, row_count) %}
    {% set outline = highwater._outline_with_windows(select.windowed) %}
    {% if not highwater._has_only_windows(select, outline) %} {{ return(false) }} {% endif %}

    {% set windows = outline | selectattr("word", "in", ["_hw_window", "_hw_files"]) | list %}
    {% if not windows %} {{ return(true) }}
    {% elif windows | rejectattr("clause", "in", ["where", "from"]) | list %} {{ return(false) }}
    {% endif %}

    {% set affected = highwater._final_select(outline) %}
    {% if not highwater._filters_last(windows, affected) %}
        {% set affected = outline %}
        {% if highwater._combines_tables(outline) %} {{ return(false) }} {% endif %}
    {% endif %}

    {# An aggregate with no `group by` may have any name, but gives one row. #}
    {% set selected = affected | selectattr("clause", "eq", "select") %}
    {% set calls = selected | selectattr("word", "eq", "(") | list %}
    {{ return(not highwater._combines_rows(affected) and not (row_count == 1 and calls)) }}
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


{# The outline without its CTEs. #}
{% macro _final_select(outline) %}
    {% for part in outline %}
        {% if part.depth == 0 and part.word in ["select", "from"] %}
            {{ return(outline[loop.index0 :]) }}
        {% endif %}
    {% endfor %}
    {{ return(outline) }}
{% endmacro %}


{# Whether the windows apply after all joins, or to the one side that a join keeps whole. #}
{% macro _filters_last(windows, final_select) %}
    {% if windows | selectattr("depth") | list %} {{ return(false) }}
    {% elif windows[0].clause == "where" %}
        {{ return(windows | rejectattr("clause", "eq", "where") | list | length == 0) }}
    {% endif %}
    {% set outer = final_select | selectattr("word", "in", ["right", "full"]) | list %}
    {{ return(windows | length == 1 and windows[0].before == "from" and not outer) }}
{% endmacro %}


{# Whether it has a join, an unnest, or a subquery that is not a CTE, a table or part of a
   union. #}
{% macro _combines_tables(outline) %}
    {% for part in outline %}
        {% set is_join = part.word in ["join", "unnest"]
            or (part.word == "," and part.clause == "from") %}
        {% set is_subquery = part.word == "("
            and part.after in ["select", "with", "from"]
            and part.before not in ["as", "materialized", "from", "all"] %}
        {% if is_join or is_subquery %} {{ return(true) }} {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# Whether the window could drop a row whose stamp it holds, as by filtering the other side of a
   join. One that chooses whole groups cannot. With a filter of the user's own, that is meant. #}
{% macro _may_lose_rows(select) %}
    {% set outline = highwater._outline_with_windows(select.windowed) %}
    {% if not highwater._has_only_windows(select, outline) %} {{ return(false) }} {% endif %}
    {% set text = highwater._outline_text(outline) %}
    {{ return(not highwater._fits(".* in [(] select [^()]* _hw_window [)].*", text)) }}
{% endmacro %}
