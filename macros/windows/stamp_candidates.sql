{# The watermark is taken from the rows that the model returns, but since_watermark's column is
   written in terms of the model's inputs. These macros list the stamps among `columns` that may be
   that column, likeliest first. The text only suggests them: stamp_check.sql asks the data.
   A candidate `is_guess` if nothing names it. #}
{% macro _stamp_candidates(window, version, columns, sql) %}
    {% set text = highwater._searchable(highwater._without_marks(sql)) %}
    {% set named = highwater._named_stamps(window, version, columns, text) %}
    {% if named or window.selected_as %} {{ return(named) }} {% endif %}

    {# A column that the SELECT never mentions cannot have come out under another name. #}
    {% set inputs = highwater._input_names(window.column) %}
    {% for name in inputs if highwater._searchable(name) not in text %}
        {{ return([]) }}
    {% endfor %}

    {% set versions = highwater._named(columns, version[:1]) %}
    {% set others = highwater._without(columns, versions) if window.unit else [] %}
    {% set guesses = [] %}
    {% for column in versions + others %}
        {% set stamp = highwater._stamp(column.quoted, column.type, window.timezone) %}
        {% if highwater._can_follow(window, stamp) %}
            {% do guesses.append(dict(stamp, is_guess=true)) %}
        {% endif %}
    {% endfor %}
    {{ return(guesses) }}
{% endmacro %}


{# The columns with the window's own name or one that `as` gives it. Failing those, its expression
   worked out again from the output. #}
{% macro _named_stamps(window, version, columns, text) %}
    {% set expression = highwater._unqualified(window.column) %}
    {% if window.selected_as %} {% set names = window.selected_as %}
    {% elif window.expressions | length > 1 %} {{ return([]) }}
    {% else %}
        {% set own_name = highwater._names(expression) if highwater._is_name(expression) else [] %}
        {% set names = own_name + highwater._aliases(window.column, columns, text) %}
    {% endif %}

    {% set named = highwater._named(columns, names | map("lower") | unique | list) %}
    {% set versions = highwater._named(named, version[:1]) %}
    {% set stamps = [] %}
    {% for column in versions + highwater._without(named, versions) %}
        {% do stamps.append(highwater._stamp(column.quoted, column.type, window.timezone)) %}
    {% endfor %}
    {% if stamps or window.selected_as %} {{ return(stamps) }} {% endif %}
    {{ return(highwater._recomputed_stamps(expression, window, columns)) }}
{% endmacro %}


{% macro _aliases(expression, columns, text) %}
    {% set renaming = highwater._searchable(expression) ~ "as" %}
    {% set aliases = [] %}
    {% for column in columns if renaming ~ " " ~ column.name | lower ~ " " in text %}
        {% do aliases.append(column.name) %}
    {% endfor %}
    {{ return(aliases) }}
{% endmacro %}


{% macro _recomputed_stamps(expression, window, columns) %}
    {% set names = highwater._input_names(expression) %}
    {% set inputs = highwater._named(columns, names) %}
    {% set is_total = highwater._words(expression | lower) | select("in", ["max", "min"]) | list %}
    {% if is_total or not inputs or inputs | length < names | length %} {{ return([]) }} {% endif %}

    {% set sql = "(" ~ expression ~ ")" %}
    {% set query %}
        select {{ sql }} as stamp
        from (
            select
                {%- for column in inputs %}
                cast(null as {{ column.type }}) as {{ column.quoted }}{{ "," if not loop.last }}
                {%- endfor %}
        ) as inputs
    {% endset %}
    {% set type = highwater._engine("describe", query)[0].type %}
    {{ return([highwater._stamp(sql, type, window.timezone)]) }}
{% endmacro %}


{# `orders.updated_at` as `updated_at`. #}
{% macro _unqualified(expression) %}
    {% if "." not in expression %} {{ return(expression) }} {% endif %}
    {% set table_name = '(?:\\b[^\\W\\d]\\w*|"[^"]+")' %}
    {{ return(modules.re.sub(table_name ~ "\\.", "", expression)) }}
{% endmacro %}


{# The names of the columns in an expression: its names, less functions, types and keywords. #}
{% macro _input_names(expression) %}
    {% set keywords = [
        "and", "as", "at", "case", "else", "end", "interval", "is", "not", "null", "or",
        "precision", "then", "time", "when", "with", "without", "zone",
        "second", "seconds", "minute", "minutes", "hour", "hours", "day", "days",
    ] %}
    {% set words = highwater._words(highwater._unqualified(expression) | lower) %}
    {% if words | length == 1 %} {{ return(highwater._names(words)) }} {% endif %}

    {% set names = [] %}
    {% for before, word, after in zip([""] + words, words, words[1:] + [""]) %}
        {% set is_type = before in ["as", ":"] or after.startswith("'") %}
        {% if highwater._is_name(word) and not (is_type or after == "(" or word in keywords) %}
            {% do names.append(word) %}
        {% endif %}
    {% endfor %}
    {{ return(highwater._names(names | unique | list)) }}
{% endmacro %}


{# Whether the stamp has a type that the window's lookback can be taken from. #}
{% macro _can_follow(window, stamp) %}
    {% set unit = "ids" if stamp.type == "id" else "seconds" %}
    {{ return(stamp.type is not none and (not window.unit or window.unit == unit)) }}
{% endmacro %}


{# The candidates that the window can follow. #}
{% macro _followable_stamps(window, version, columns, sql) %}
    {% if not window %} {{ return([]) }} {% endif %}
    {% set stamps = [] %}
    {% for stamp in highwater._stamp_candidates(window, version, columns, sql) %}
        {% if highwater._can_follow(window, stamp) %} {% do stamps.append(stamp) %} {% endif %}
    {% endfor %}
    {{ return(stamps) }}
{% endmacro %}
