{# The family of an engine's type. #}
{% macro _kind(type) %}
    {% set match = modules.re.fullmatch(
        '(?P<nested>.*\\]|(struct|map|array|row|union)\\(.*)'
        ~ '|(?P<integer>u?(tiny|small|big|huge)int|u?integer)'
        ~ '|(?P<decimal>(decimal|numeric).*)'
        ~ '|(?P<float>real|float|double( precision)?)'
        ~ '|(?P<text>text|(varchar|char|character( varying)?|enum)(\\(.*\\))?)'
        ~ '|(?P<timestamptz>timestamp.* with time zone)'
        ~ '|(?P<timestamp>timestamp.*)'
        ~ '|(?P<time>time(\\(\\d+\\))?( without time zone)?)'
        ~ '|(?P<binary>blob|bytea|varbinary)'
        ~ '|(?P<date>date)|(?P<boolean>boolean)|(?P<uuid>uuid)',
        type | lower, modules.re.S
    ) %}
    {{ return(match.lastgroup if match else 'other') }}
{% endmacro %}


{# A type that holds every value of both exactly, or none. It is `stored` whenever that will do. #}
{% macro _wider(stored, offered) %}
    {% set types = [stored, offered] %}
    {% set kinds = [highwater._kind(stored), highwater._kind(offered)] %}
    {% set family = kinds | unique | sort | join(' ') %}

    {% if stored | lower == offered | lower %}
        {{ return(stored) }}
    {% elif family in ['integer', 'decimal', 'decimal integer'] %}
        {{ return(highwater._wider_number(stored, offered, family)) }}
    {% elif family == 'float' %}
        {{ return(stored if 'double' in stored | lower else offered) }}
    {% elif family == 'float integer' %}
        {# A double holds 15 digits. #}
        {% set float = types[kinds.index('float')] %}
        {% set fits = highwater._digits(types[kinds.index('integer')])[0] <= 15 %}
        {{ return((float if 'double' in float | lower else 'double precision') if fits else none) }}
    {% elif family == 'date timestamp' %}
        {{ return(types[kinds.index('timestamp')]) }}
    {% elif family in ['timestamp', 'timestamptz', 'time'] %}
        {{ return(offered if highwater._precision(offered) > highwater._precision(stored) else stored) }}
    {% elif family == 'text' %}
        {{ return(stored if stored | lower in ['text', 'varchar', 'character varying'] else 'varchar') }}
    {% elif family == 'nested' %}
        {% set list_of = modules.re.compile('(.*)\\[\\]|array\\((.*)\\)') %}
        {% set left, right = list_of.fullmatch(stored), list_of.fullmatch(offered) %}
        {% set element = highwater._wider(left.group(1) or left.group(2), right.group(1) or right.group(2)) if left and right else none %}
        {{ return(element and (element ~ '[]' if left.group(1) else 'array(' ~ element ~ ')')) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _wider_number(stored, offered, family) %}
    {% if 'numeric' in [stored, offered] %}
        {{ return('numeric') }}
    {% endif %}
    {% set left, right = highwater._digits(stored), highwater._digits(offered) %}

    {% if family == 'integer' %}
        {% set signed = stored[0] | lower != 'u' or offered[0] | lower != 'u' %}
        {% set bits = [left[2], right[2]] | max %}
        {% for type in [stored, offered, 'smallint', 'integer', 'bigint', 'hugeint'] %}
            {% if highwater._digits(type)[2] >= bits and not (signed and type[0] | lower == 'u') %}
                {{ return(type) }}
            {% endif %}
        {% endfor %}
        {{ return(none) }}
    {% endif %}

    {% set whole, scale = [left[0], right[0]] | max, [left[1], right[1]] | max %}
    {% if left[2] is none and (whole, scale) == (left[0], left[1]) %}
        {{ return(stored) }}
    {% endif %}
    {{ return('decimal(' ~ (whole + scale) ~ ',' ~ scale ~ ')' if whole + scale <= 38 else none) }}
{% endmacro %}


{# A number type's digits before and after the point and, for an integer, the bits of its magnitude. #}
{% macro _digits(type) %}
    {% set sizes = modules.re.findall('\\d+', type) | map('int') | list %}
    {% if sizes %}
        {{ return((sizes[0] - sizes[1:] | sum, sizes[1:] | sum, none)) }}
    {% endif %}
    {% set bits = {'tinyint': 7, 'smallint': 15, 'integer': 31, 'bigint': 63, 'hugeint': 127}[(type | lower).lstrip('u')]
        + (1 if type[0] | lower == 'u' else 0) %}
    {{ return(((2 ** bits) | string | length, 0, bits)) }}
{% endmacro %}


{# The digits that a time type keeps of a second. #}
{% macro _precision(type) %}
    {% set given = modules.re.search('\\((\\d+)\\)', type) %}
    {{ return(given.group(1) | int if given else {'timestamp_s': 0, 'timestamp_ms': 3, 'timestamp_ns': 9}.get(type | lower, 6)) }}
{% endmacro %}
