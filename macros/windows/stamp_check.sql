{# The stamp that this load follows, or none if it has no window. #}
{% macro _choose_stamp(run, spec, select, state, reading, columns) %}
    {% set window, sql = select.window, select.unfiltered %}
    {% if not window %} {{ return(none) }} {% endif %}
    {% set stamps = highwater._followable_stamps(window, spec.order, columns, sql) %}
    {% if not stamps %}
        {% set candidates = highwater._stamp_candidates(window, spec.order, columns, sql) %}
        {% do highwater._refuse_stamp(window, candidates) %}
    {% endif %}

    {% set follows_one = state.is_trusted and state.watermark is not none %}
    {% for stamp in stamps if follows_one and stamp.sql == state.stamp.sql %}
        {{ return(stamp) }}
    {% endfor %}
    {% if stamps | length == 1 or not highwater._can_probe(run, select) %}
        {{ return(stamps[0]) }}
    {% endif %}
    {{ return(highwater._latest_reached_stamp(run, select, reading, stamps) or stamps[0]) }}
{% endmacro %}


{# Of several candidates, the window's column is the latest one that the source reaches. #}
{% macro _latest_reached_stamp(run, select, reading, stamps) %}
    {% set query %}
        select
            {%- for stamp in stamps %}
            {{ highwater._stamp_text(stamp, highwater._greatest_stamp(stamp, run.started_at)) }}
                as greatest_{{ loop.index }}{{ "," if not loop.last }}
            {%- endfor %}
        from {{ highwater._subquery(reading.sql) }} as model_rows
    {% endset %}
    {% set row = highwater._query(query)[0] %}

    {% set best = namespace(stamp=none, greatest=none) %}
    {% for stamp in stamps %}
        {% set greatest = row["greatest_" ~ loop.index] %}
        {% set is_rival = greatest is not none
            and (best.stamp is none or highwater._is_later(stamp, greatest, best.greatest)) %}
        {# A guess must be a value of the window's column, not merely below one. #}
        {% set comparison = "=" if stamp.is_guess else ">=" %}
        {% if is_rival and highwater._source_reaches(run, select, stamp, greatest, comparison) %}
            {% set best.stamp = stamp %} {% set best.greatest = greatest %}
        {% endif %}
    {% endfor %}
    {{ return(best.stamp) }}
{% endmacro %}


{# Taken from the wrong column, or from one that the SELECT moves forward, a watermark would run
   ahead of the column that it filters, and rows would be missed. Returns "reached" if it does not,
   "ahead" if it does, and "unknown" if the row that it came from is not there to ask. #}
{% macro _judge_watermark(run, select, stamp, watermark) %}
    {% if not highwater._can_probe(run, select) %} {{ return("unknown") }}
    {% elif highwater._source_reaches(run, select, stamp, watermark, ">=") %}
        {{ return("reached") }}
    {% endif %}

    {% set wide_open = highwater._wide_open(select.windowed) %}
    {% if highwater._returns_watermark(run, select, stamp, watermark, wide_open) %}
        {{ return("ahead") }}
    {% endif %}
    {{ return("unknown") }}
{% endmacro %}


{# Whether the SELECT is known to give the window's own column as the stamp, so that no row need be
   asked: it reads one table, and has that name only as an item of its own or in a filter. #}
{% macro _passes_window_column(select, stamp) %}
    {% set name = highwater._unquoted(select.window.column) | lower %}
    {% set outline = highwater._outline(highwater._without_marks(select.unfiltered)) %}
    {% if stamp.sql | lower != highwater._quote(name) or not highwater._is_row_wise(outline) %}
        {{ return(false) }}
    {% endif %}
    {% for part in outline if part.clause != "where" %}
        {% set is_item = part.before in ["select", ","] and part.after in [",", "from"] %}
        {% if part.word == "union" or part.before ~ part.word == ".*" %} {{ return(false) }}
        {% elif part.word.strip('"') == name and not (is_item and part.clause == "select") %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{# Whether the row with this watermark passes a window that starts at it. #}
{% macro _source_reaches(run, select, stamp, watermark, comparison) %}
    {# A source row far in the future would reach any watermark, so it does not count. #}
    {% set tomorrow = highwater._add_seconds(run.started_at, 86400) %}
    {% set fillings = [] %}
    {% for call in highwater._marked_calls(select.windowed) %}
        {% set value = highwater._window_value(call) %}
        {% set predicate %}
            ({{ value }} {{ comparison }} {{ highwater._stamp_literal(stamp.type, watermark) }}
                and {{ highwater._believable(dict(stamp, sql=value), tomorrow) }})
        {% endset %}
        {% do fillings.append(highwater._one_line(predicate)) %}
    {% endfor %}
    {{ return(highwater._returns_watermark(run, select, stamp, watermark, fillings)) }}
{% endmacro %}


{% macro _returns_watermark(run, select, stamp, watermark, fillings) %}
    {% set sql = highwater._runnable(select, select.windowed, fillings) %}
    {% set query %}
        select 1
        from {{ highwater._subquery(sql) }} as model_rows
        where {{ stamp.sql }} >= {{ highwater._stamp_literal(stamp.type, watermark) }}
            and {{ highwater._believable(stamp, run.started_at) }}
    {% endset %}
    {{ return(highwater._has_rows(query)) }}
{% endmacro %}


{# Before the first build, what only the incremental branch reads may not exist yet. #}
{% macro _can_probe(run, select) %}
    {% if run.is_dry or select.windowed is none %} {{ return(false) }}
    {% elif run.table or run.replaced %} {{ return(true) }}
    {% endif %}
    {% set windowed_inputs = highwater._count_inputs(select.windowed) %}
    {{ return(windowed_inputs <= highwater._count_inputs(select.unfiltered)) }}
{% endmacro %}


{% macro _count_inputs(text) %}
    {% set words = highwater._words(highwater._without_marks(text) | lower) %}
    {{ return(words | select("in", ["from", "join"]) | list | length) }}
{% endmacro %}


{% macro _refuse_ahead(window, stamp, watermark) %}
    {% call highwater._refuse(values=watermark) %}
        the watermark would come from the model's {{ stamp.sql }} ({{ watermark }}), which is
        ahead of the {{ window.column }} that since_watermark filters, so rows would be missed.
        {{ highwater._how_to_select_the_stamp(window) }}
        If the SELECT joins or totals the filtered rows, use highwater.derive instead.
    {% endcall %}
{% endmacro %}


{% macro _refuse_stamp(window, candidates) %}
    {% set column, lookback = window.column, window.lookback %}
    {% call highwater._refuse() %}
        {% if not candidates %}
            the watermark follows {{ column }}, which is not found among the model's columns.
            {{ highwater._how_to_select_the_stamp(window) }}
        {% elif not candidates[0].type %}
            {{ column }} has the type {{ candidates[0].sql_type }}.
            A watermark needs a timestamp, a date or an integer: cast it.
        {% elif candidates[0].type == "id" %}
            {{ column }} is a number, so `lookback` must be a number of ids, such as lookback=1000.
        {% else %}
            `lookback` is {{ lookback }}, but {{ column }} is a time.
            Give it a unit, such as '{{ lookback }} hours'.
        {% endif %}
    {% endcall %}
{% endmacro %}


{% macro _how_to_select_the_stamp(window) %}
    {% set value = window.column %}
    {% if window.expressions | length > 1 %} {% set value = "greatest(" ~ value ~ ")" %} {% endif %}
    {% set advice %}
        Have the SELECT return `{{ value }} as some_name`,
        and give since_watermark selected_as='some_name'.
    {% endset %}
    {{ return(advice) }}
{% endmacro %}
