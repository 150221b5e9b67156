{# A type that holds every value of both exactly, or none. It is `stored` whenever that will do. #}
{% macro _wider(stored, offered) %}
    {% set types = {highwater._kind(offered): offered, highwater._kind(stored): stored} %}
    {% set kinds = types | list | sort %}

    {% if stored | lower == offered | lower %} {{ return(stored) }}
    {% elif kinds == ["integer"] %} {{ return(highwater._wider_integer(stored, offered)) }}
    {% elif kinds in [["decimal"], ["decimal", "integer"]] %}
        {{ return(highwater._wider_decimal(stored, offered)) }}
    {% elif kinds == ["float"] %} {{ return(stored if "double" in stored | lower else offered) }}
    {% elif kinds == ["float", "integer"] %}
        {# A double holds 15 digits. #}
        {% if highwater._digits(types["integer"]).whole > 15 %} {{ return(none) }}
        {% endif %}
        {{ return(types["float"] if "double" in types["float"] | lower else "double precision") }}
    {% elif kinds == ["date", "timestamp"] %} {{ return(types["timestamp"]) }}
    {% elif kinds in [["timestamp"], ["timestamptz"], ["time"]] %}
        {% set is_finer = highwater._precision(offered) > highwater._precision(stored) %}
        {{ return(offered if is_finer else stored) }}
    {% elif kinds == ["text"] %}
        {% set is_unbounded = stored | lower in ["text", "varchar", "character varying"] %}
        {{ return(stored if is_unbounded else "varchar") }}
    {% elif kinds == ["nested"] %} {{ return(highwater._wider_list(stored, offered)) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _wider_integer(stored, offered) %}
    {% set integers = highwater._integer_types() %}
    {% set bits = [integers[stored | lower].bits, integers[offered | lower].bits] | max %}
    {% set may_be_unsigned = stored[0] | lower == "u" and offered[0] | lower == "u" %}

    {% for type in [stored, offered, "smallint", "integer", "bigint", "hugeint"] %}
        {% if integers[type | lower].bits >= bits and (may_be_unsigned or type[0] | lower != "u") %}
            {{ return(type) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _wider_decimal(stored, offered) %}
    {% if "numeric" in [stored, offered] %} {{ return("numeric") }} {% endif %}

    {% set has, needs = highwater._digits(stored), highwater._digits(offered) %}
    {% set whole = [has.whole, needs.whole] | max %}
    {% set places = [has.places, needs.places] | max %}
    {% if highwater._kind(stored) == "decimal" and whole == has.whole and places == has.places %}
        {{ return(stored) }}
    {% elif whole + places > 38 %} {{ return(none) }}
    {% endif %}
    {{ return("decimal(" ~ (whole + places) ~ "," ~ places ~ ")") }}
{% endmacro %}


{% macro _wider_list(stored, offered) %}
    {% for opening, closing in [("", "[]"), ("array(", ")")] %}
        {% set elements = [] %}
        {% for type in [stored, offered] if type.startswith(opening) and type.endswith(closing) %}
            {% do elements.append(type[opening | length : -(closing | length)]) %}
        {% endfor %}
        {% set element = elements | length == 2 and highwater._wider(elements[0], elements[1]) %}
        {% if element %} {{ return(opening ~ element ~ closing) }} {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
