{# Text as a type, or an error that names the file. DuckDB's own cast would round 1.5 to an integer,
   drop a time's offset, and read 01-02-03 as the year 1. #}
{% macro _strict_cast(text, name, type) %}
    {% if type == "VARCHAR" %} {{ return(text) }} {% endif %}
    {% set kind = highwater._kind(type) %}
    {% set value %}nullif(trim({{ text }}), ''){% endset %}
    {% set rule = highwater._cast_rule(value, type, kind) %}

    {% set ambiguous = "whose point may mark decimals or thousands. Write it without" %}
    {% set misfit = "which does not fit " ~ type ~ ". Write " ~ rule.hint %}
    {% set sql %}
        case
            when {{ value }} is null then null
            {%- if kind == "integer" %}
            when regexp_full_match({{ value }}, '[+-]?[1-9]\d{0,2}\.\d{3}')
                then {{ highwater._value_error(name, value, ambiguous) }}
            {%- endif %}
            when {{ rule.cast }} is not null and {{ rule.fits }} then {{ rule.cast }}
            else {{ highwater._value_error(name, value, misfit) }}
        end
    {% endset %}
    {{ return(sql | trim) }}
{% endmacro %}


{% macro _value_error(name, value, complaint) %}
    {% set before = ": the column " ~ name ~ ' holds "' %}
    {% set after %}
        ", {{ complaint }}. If it stands for no value, list it in `null_values`.
        Or declare the column as another type, such as varchar, and convert it in the SELECT.
    {% endset %}
    error(
        'highwater refused '
        || _file
        || {{ highwater._literal(before) }}
        || {{ value }}
        || {{ highwater._literal(highwater._one_line(after)) }}
    )
{% endmacro %}


{# A rule has the `cast`, a condition that the value `fits` it exactly, and a `hint` if it does
   not. #}
{% macro _cast_rule(value, type, kind) %}
    {% set cast %}try_cast({{ value }} as {{ type }}){% endset %}
    {% if kind == "float" %} {{ return(highwater._float_rule(value, cast)) }}
    {% elif kind in ["integer", "decimal"] %}
        {{ return(highwater._exact_number_rule(value, cast, highwater._digits(type).places)) }}
    {% elif kind in ["date", "time", "timestamp", "timestamptz"] %}
        {{ return(highwater._time_rule(value, cast, type, kind)) }}
    {% elif kind == "nested" %} {{ return(highwater._nested_rule(value, type)) }}
    {% endif %}
    {{ return({"cast": cast, "fits": "true", "hint": "a value of that type"}) }}
{% endmacro %}


{% macro _float_rule(value, cast) %}
    {% set fits %}
        if(
            regexp_full_match({{ value }}, '[+-]?\d+'),
            try_cast({{ cast }} as hugeint) = try_cast({{ value }} as hugeint),
            isfinite({{ cast }}) or not regexp_matches({{ value }}, '\d')
        )
    {% endset %}
    {% set hint = "a number with no more digits than the type keeps" %}
    {{ return({"cast": cast, "fits": fits, "hint": hint}) }}
{% endmacro %}


{# A spreadsheet drops a long number's last digits and shows an exponent. So one may not reach past
   the digits that are written. #}
{% macro _exact_number_rule(value, cast, places) %}
    {% set fits %}
        (
            regexp_full_match({{ value }}, '[+-]?\d*(\.\d{0,{{ places }}}0*)?')
            or try_cast(regexp_extract({{ value }}, '[eE](.*)', 1) as integer)
                    <= length(regexp_extract({{ value }}, '\.(\d*)', 1))
                and cast(cast({{ cast }} as varchar) as double) = try_cast({{ value }} as double)
        )
    {% endset %}
    {% set hint %}
        {% if places %}
            a number with at most {{ places }} places after a decimal point
        {% else %}
            a whole number
        {% endif %}
    {% endset %}
    {{ return({"cast": cast, "fits": fits, "hint": hint | trim}) }}
{% endmacro %}


{% macro _time_rule(value, cast, type, kind) %}
    {% set day = "\\d{4}[-/]\\d\\d?[-/]\\d\\d?" %}
    {% set time = "\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{0," ~ highwater._precision(type) ~ "}0*)?)?" %}
    {% set offset = " ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)" %}
    {% set utc = " ?(Z|UTC|[+-]00(:?00)?)" %}
    {% set patterns = {
        "date": day ~ "([ T]00:00(:00(\\.0+)?)?)?",
        "time": time,
        "timestamp": day ~ "([ T]" ~ time ~ "(" ~ utc ~ ")?)?",
        "timestamptz": day ~ "([ T]" ~ time ~ "(" ~ offset ~ ")?)?",
    } %}
    {% set hints = {
        "date": "YYYY-MM-DD, or list its format in `date_format`",
        "time": "HH:MM:SS",
        "timestamp": "YYYY-MM-DD HH:MM:SS, or give `date_format` (an offset needs timestamptz)",
        "timestamptz": "YYYY-MM-DD HH:MM:SS+00:00, or give changed_files its `date_format`",
    } %}
    {% set fits %}regexp_full_match({{ value }}, '{{ patterns[kind] }}'){% endset %}

    {# With no offset it is in UTC, not in the session's zone, which may differ from run to run. #}
    {% set zoned %}
        if(
            regexp_matches({{ value }}, ':.*{{ offset }}$'),
            try_cast(regexp_replace({{ value }}, ' ([+-][\d:]+|Z)$', '\1') as timestamptz),
            timezone('UTC', try_cast({{ value }} as timestamp))
        )
    {% endset %}
    {% set exact_cast = zoned if kind == "timestamptz" else cast %}
    {{ return({"cast": exact_cast, "fits": fits, "hint": hints[kind]}) }}
{% endmacro %}


{# The value must be the same when read into a twin type that rounds no number and reads no date. #}
{% macro _nested_rule(value, type) %}
    {% set exact_number = "\\bU?(?:\\w+INT|INTEGER)\\b|DECIMAL\\(.*?\\)" %}
    {% set twin = modules.re.sub(exact_number, "DOUBLE", type) %}
    {% set twin = modules.re.sub("\\bDATE\\b", "VARCHAR", twin) %}
    {% set cast %}try(cast(cast({{ value }} as json) as {{ type }})){% endset %}
    {% set fits %}
        cast({{ cast }} as {{ twin }})
            is not distinct from try(cast(cast({{ value }} as json) as {{ twin }}))
    {% endset %}
    {{ return({"cast": cast, "fits": fits, "hint": "JSON of that shape"}) }}
{% endmacro %}
