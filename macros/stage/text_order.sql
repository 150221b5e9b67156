{# Text sorts '10' before '9'. These checks refuse a text version or sequence where two values of
   one key sort otherwise than they read. `rows` has the key and the order's columns. #}
{% macro _text_order_checks(spec, shape, rows) %}
    {% set checks = [] %}
    {% for column in shape.order %}
        {% if column.kind == "text" and not column.type.startswith("ENUM") %}
            {% set peers = shape.key + highwater._without(shape.order[:loop.index0], shape.key) %}
            {% set cause %}
                `{{ spec.order_argument }}` has the text column {{ column.name }}, whose values do
                not sort in the order that they stand for
            {% endset %}
            {% set way_out %}
                In the SELECT, cast it to a number or a timestamp under a new name,
                and give that as `{{ spec.order_argument }}`.
            {% endset %}
            {% do checks.append({
                "rows": highwater._missorted(column, peers, rows),
                "columns": peers + [dict(column, quoted="_hw_lower"), column],
                "cause": cause,
                "way_out": way_out,
            }) %}
        {% endif %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}


{% macro _missorted(column, peers, rows) %}
    {% set lower, higher = "_hw_lower", column.quoted %}
    {% set iso_time = "^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:" %}
    {% set never_sorts = [
        "^-[0-9]",
        "^[0-9]{1,2}[-/. ][0-9A-Za-z]{1,9}[-/. ][0-9]{4}([ T,]|$)",
        "^[A-Z][a-z]{2,8},? [0-9]{1,2}[ ,].*[0-9]{4}",
        "[0-9] ?[AP]M$",
    ] | join("|") %}
    {% set hex = "^[0-9A-Fa-fx/:._-]*[0-9][0-9A-Fa-fx/:._-]*$" %}
    select *
    from
        (
            select
                {{ highwater._list(highwater._without(peers, [column]) + [column]) }},
                lag({{ higher }}) over (
                    partition by {{ highwater._list(peers) }} order by {{ higher }}
                ) as {{ lower }}
            from {{ rows }} as ordered
        ) as neighbours
    where
        {{ lower }} <> {{ higher }}
        and case
            when {{ highwater._engine("matches", higher, never_sorts) }}
            then true
            when {{ highwater._engine("matches", higher, iso_time) }}
            then
                {{ highwater._time_spelling(lower) }} <> {{ highwater._time_spelling(higher) }}
                or rtrim({{ lower }}, 'Z') > rtrim({{ higher }}, 'Z')
            when {{ highwater._engine("matches", lower ~ " || " ~ higher, hex) }}
            then
                {{ highwater._padded(lower, "0-9a-f") }} > {{ highwater._padded(higher, "0-9a-f") }}
            when length({{ lower }}) = length({{ higher }})
            then false
            else {{ highwater._padded(lower, "0-9") }} > {{ highwater._padded(higher, "0-9") }}
        end
{% endmacro %}


{# An ISO time's separator and offset. #}
{% macro _time_spelling(text) %}
    {{ highwater._engine("replace_all", text, "^.{10}(.)[0-9:.]*", "\\1") }}
{% endmacro %}


{# The text with each run of `digits` made 40 long, so that it sorts by their numbers. #}
{% macro _padded(text, digits) %}
    {% set run = "[" ~ digits ~ "]" %}
    {% set value = "lower(" ~ text ~ ")" if "a" in digits else text %}
    {% set longer = highwater._engine("replace_all", value, "(" ~ run ~ "+)", "0" * 40 ~ "\\1") %}
    {{ highwater._engine("replace_all", longer, "0*(" ~ run ~ "{40})", "\\1") }}
{% endmacro %}
