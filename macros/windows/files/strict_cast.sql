{# Text as a type, or an error that names the file. DuckDB's own cast would round 1.5 to an integer,
   drop a time's offset, and read 01-02-03 as the year 1. `is_code` says that only earlier files
   made a number of this text, so its leading zeros matter. #}
{% macro _strict_cast(text, name, type, is_code=false) %}
    {% if type == "VARCHAR" %} {{ return(text) }} {% endif %}
    {% set kind = highwater._kind(type) %}
    {% set value %}nullif(trim({{ text }}), ''){% endset %}
    {% if kind == "nested" %} {{ return(highwater._nested_cast(value, name, type)) }} {% endif %}
    {% set rule = highwater._cast_rule(value, type, kind) %}

    {% set padded %}
        but earlier files made it a number, which would lose the first character. Declare it as
        varchar in `columns`, and alter the table's column to varchar. Or declare it as {{ type }}.
    {% endset %}
    {% set ambiguous = "whose point may mark decimals or thousands. Write it without." %}
    {% set misfit %}
        which does not fit {{ type }}. Write {{ rule.hint }}. If it stands for no value, list it in
        `null_values`. Or declare the column as varchar, and convert it in the SELECT.
    {% endset %}
    case
        when {{ value }} is null
        then null
        {%- if is_code and kind in ["integer", "float"] %}
            when regexp_matches({{ value }}, '^(\+|-?0)\d')
            then {{ highwater._value_error(name, value, padded) }}
        {%- endif %}
        {%- if kind == "integer" %}
            when regexp_full_match({{ value }}, '[+-]?[1-9]\d{0,2}\.\d{3}')
            then {{ highwater._value_error(name, value, ambiguous) }}
        {%- endif %}
        when {{ rule.cast }} is not null and {{ rule.fits }}
        then {{ rule.cast }}
        else {{ highwater._value_error(name, value, misfit) }}
    end
{% endmacro %}


{% macro _value_error(name, value, complaint) %}
    {% set shown = "regexp_replace(" ~ value ~ ", '(?s)^(.{60}).+', '\\1...')" %}
    {{ highwater._file_error("the column " ~ name ~ ' holds "', shown, '", ' ~ complaint | trim) }}
{% endmacro %}


{# SQL that refuses the row's file. `value` is SQL, for a part of the message between two texts. #}
{% macro _file_error(before, value="''", after="") -%}
    error(
        'highwater refused '
        || _file
        || ': '
        || {{ highwater._literal(highwater._one_line(before)) }}
        || {{ value }}
        || {{ highwater._literal(highwater._one_line(after)) }}
    )
{%- endmacro %}


{# A rule has the `cast`, a condition that the value `fits` it exactly, and a `hint` if it does
   not. #}
{% macro _cast_rule(value, type, kind) %}
    {% set cast %}try_cast({{ value }} as {{ type }}){% endset %}
    {% if kind == "float" %}
        {% set hint = "a number with no more digits than the type keeps" %}
        {% set fits %}
            if(
                regexp_full_match({{ value }}, '[+-]?\d+'),
                try_cast({{ cast }} as hugeint) = try_cast({{ value }} as hugeint),
                isfinite({{ cast }}) or not regexp_matches({{ value }}, '\d')
            )
        {% endset %}
    {% elif kind in ["integer", "decimal"] %}
        {% set places = highwater._digits(type).places %}
        {% set hint = "at most " ~ places ~ " places of decimals" if places else "a whole number" %}
        {# A spreadsheet drops a long number's last digits and shows an exponent. So one may not
           reach past the digits that are written. #}
        {% set fits %}
            regexp_full_match({{ value }}, '[+-]?\d*(\.\d{0,{{ places }}}0*)?')
            or try_cast(regexp_extract({{ value }}, '[eE](.*)', 1) as integer)
                    <= length(regexp_extract({{ value }}, '\.(\d*)', 1))
                and trim(regexp_replace({{ value }}, '[eE].*|\D', '', 'g'), '0')
                    = trim(regexp_replace(cast({{ cast }} as varchar), '\D', '', 'g'), '0')
        {% endset %}
    {% elif kind in ["date", "time", "timestamp", "timestamptz"] %}
        {{ return(highwater._time_rule(value, cast, type, kind)) }}
    {% else %} {% set fits, hint = "true", "a value of that type" %}
    {% endif %}
    {{ return({"cast": cast, "fits": "(" ~ fits ~ ")", "hint": hint}) }}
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


{# JSON as a list, struct or map. Each part is cast as a column is. #}
{% macro _nested_cast(json, name, type) %}
    {% set is_list = type.endswith("]") %}
    {% set misfit = "which does not fit " ~ type[:60] ~ ". Correct it, or declare it as json." %}
    {% set built %}
        {% if is_list %}
            {% set element = modules.re.sub("\\[\\d*\\]$", "", type) %}
            {{ highwater._cast_each(json, "'$[*]'", name, element) }}
        {% elif type.startswith("MAP") %}
            {% set key, value = type[4:-1].split(", ", 1) %}
            map(
                [{{ highwater._strict_cast("_key", name, key) }} for _key in json_keys({{ json }})],
                {{ highwater._cast_each(json, "'$.*'", name, value) }}
            )
        {% else %} {{ highwater._struct_cast(json, name, type) }}
        {% endif %}
    {% endset %}
    {% set sql %}
        case when {{ json }} is not null then coalesce(
            case when json_valid({{ json }}) and {{ json }}[1] = '{{ "[" if is_list else "{" }}'
                then try_cast({{ built }} as {{ type }})
            end,
            {{ highwater._value_error(name, json, misfit) }}
        ) end
    {% endset %}
    {{ return(sql) }}
{% endmacro %}


{% macro _cast_each(json, wildcard, name, type) %}
    {% set cast = highwater._part_cast("_part", name ~ "[]", type) %}
    [{{ cast }} for _part in {{ highwater._json_parts(json, wildcard) }}]
{% endmacro %}


{# An object may lack declared keys, or have others. With both, one may be the other renamed. #}
{% macro _struct_cast(json, name, type) %}
    {% set members = highwater._engine("describe", "select unnest(cast(null as " ~ type ~ "))") %}
    {% set casts, pointers = [], [] %}
    {% for member in members %}
        {% set part = "_members[" ~ loop.index ~ "]" %}
        {% do casts.append(highwater._part_cast(part, name ~ "." ~ member.name, member.type)) %}
        {% do pointers.append(highwater._json_pointer(member.name)) %}
    {% endfor %}
    {% set parts = highwater._json_parts(json, highwater._text_list(pointers)) %}

    {% set declared = highwater._text_list(members | map(attribute="name") | list) %}
    {% set found = "json_keys(" ~ json ~ ")" %}
    {% set keys %}
        ' ' || [_key for _key in {{ declared }} if _key not in {{ found }}][1] || ' but has '
        || left([_key for _key in {{ found }} if _key not in {{ declared }}][1], 60)
    {% endset %}
    {% set advice = ", which may be the same key renamed. If it is another, declare it too." %}
    if(
        list_has_all({{ found }}, {{ declared }}) or list_has_all({{ declared }}, {{ found }}),
        [row({{ casts | join(", ") }}) for _members in [{{ parts }}]][1],
        {{ highwater._file_error("the column " ~ name ~ " lacks the key", keys, advice) }}
    )
{% endmacro %}


{% macro _part_cast(part, name, type) %}
    {% if type == "JSON" %} cast(nullif({{ part }}, 'null') as json)
    {% else %} {{ highwater._strict_cast(highwater._json_text(part), name, type) }}
    {% endif %}
{% endmacro %}
