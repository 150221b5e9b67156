{# Text as a type, or an error that names the file. DuckDB's own cast would round 1.5 to an integer,
   drop a time's offset, and read 01-02-03 as the year 1. With `unsure_points`, 1.200 may be 1200. #}
{% macro _strict_cast(text, name, type, unsure_points=false) %}
    {% if type == 'VARCHAR' %}
        {{ return(text) }}
    {% endif %}
    {% set kind, value = highwater._kind(type), "nullif(trim(" ~ text ~ "), '')" %}
    {% set rule = highwater._number_rule(value, type, kind) if kind in ['integer', 'decimal', 'float']
        else highwater._time_rule(value, type, kind) if kind in ['date', 'time', 'timestamp', 'timestamptz']
        else highwater._nested_rule(value, type) if kind == 'nested'
        else {} %}
    {% set cast = rule.cast or 'try_cast(' ~ value ~ ' as ' ~ type ~ ')' %}

    {% set refusal = "error('highwater refused ' || _file || " ~ highwater._literal(': the column ' ~ name ~ ' holds "') ~ ' || ' ~ value ~ ' || ' %}
    {% set way_out = ', or declare the column as another type, such as varchar, and convert it in the SELECT.' %}
    {% set sql -%}
        case
                when {{ value }} is null then null
                {%- if kind == 'integer' or (unsure_points and kind in ['decimal', 'float']) %}
                when regexp_full_match({{ value }}, '[+-]?[1-9]\d{0,2}\.\d{3}')
                    then {{ refusal }}'", whose point may mark decimals or thousands. Write it without{{ way_out }}')
                {%- endif %}
                when {{ cast }} is not null and {{ rule.fits or 'true' }} then {{ cast }}
                else {{ refusal }}{{ highwater._literal('", which does not fit ' ~ type ~ '. Write ' ~ (rule.hint or 'a value of that type') ~ way_out) }})
            end
    {%- endset %}
    {{ return(sql) }}
{% endmacro %}


{% macro _number_rule(value, type, kind) %}
    {% set cast = 'try_cast(' ~ value ~ ' as ' ~ type ~ ')' %}
    {% if kind == 'float' %}
        {{ return({
            'fits': "if(regexp_full_match(" ~ value ~ ", '[+-]?\\d+'), try_cast(" ~ cast ~ ' as hugeint) = try_cast(' ~ value ~ ' as hugeint), '
                ~ 'isfinite(' ~ cast ~ ") or not regexp_matches(" ~ value ~ ", '\\d'))",
            'hint': 'a decimal point, not a comma, no thousands separator, and no more digits than the type keeps',
        }) }}
    {% endif %}

    {# A positive exponent is how a spreadsheet shows a number whose last digits it dropped. #}
    {% set places = highwater._digits(type)[1] %}
    {{ return({
        'fits': "(regexp_full_match(" ~ value ~ ", '[+-]?\\d*(\\.\\d{0," ~ places ~ "}0*)?') or regexp_matches(" ~ value ~ ", '[eE]-') "
            ~ 'and cast(cast(' ~ cast ~ ' as varchar) as double) = try_cast(' ~ value ~ ' as double))',
        'hint': 'a whole number with no separators' if kind == 'integer'
            else 'a decimal point, not a comma, at most ' ~ places ~ ' places and no thousands separator',
    }) }}
{% endmacro %}


{% macro _time_rule(value, type, kind) %}
    {% set day = '\\d{4}[-/]\\d\\d?[-/]\\d\\d?' %}
    {% set time = '\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{0,' ~ highwater._precision(type) ~ '}0*)?)?' %}
    {% set offset = ' ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)' %}
    {% set pattern, hint = {
        'date': (day ~ '([ T]00:00(:00(\\.0+)?)?)?', 'YYYY-MM-DD, as day-first and month-first dates cannot be told apart'),
        'time': (time, 'HH:MM:SS'),
        'timestamp': (day ~ '([ T]' ~ time ~ '( ?(Z|UTC|[+-]00(:?00)?))?)?', 'YYYY-MM-DD HH:MM:SS (declare timestamptz for times with an offset)'),
        'timestamptz': (day ~ '([ T]' ~ time ~ '(' ~ offset ~ ')?)?', 'YYYY-MM-DD HH:MM:SS+00:00'),
    }[kind] %}

    {# With no offset it is in UTC, not in the session's zone, which may differ from run to run. #}
    {% set tidy = "regexp_replace(" ~ value ~ ", ' ([+-][\\d:]+|Z)$', '\\1')" %}
    {% set zoned = "if(regexp_matches(" ~ value ~ ", ':.*" ~ offset ~ "$'), try_cast(" ~ tidy ~ " as timestamptz), timezone('UTC', try_cast(" ~ value ~ " as timestamp)))" %}
    {{ return({'fits': "regexp_full_match(" ~ value ~ ", '" ~ pattern ~ "')", 'hint': hint, 'cast': zoned if kind == 'timestamptz' else none}) }}
{% endmacro %}


{# The value must be the same when read into a twin type that rounds no number and reads no date. #}
{% macro _nested_rule(value, type) %}
    {% set twin = modules.re.sub('\\bDATE\\b', 'VARCHAR', modules.re.sub('\\bU?(\\w+INT|INTEGER)\\b|DECIMAL\\(.*?\\)', 'DOUBLE', type)) %}
    {% set json = 'cast(' ~ value ~ ' as json)' %}
    {% set cast = 'try(cast(' ~ json ~ ' as ' ~ type ~ '))' %}
    {{ return({'cast': cast, 'fits': 'cast(' ~ cast ~ ' as ' ~ twin ~ ') is not distinct from try(cast(' ~ json ~ ' as ' ~ twin ~ '))', 'hint': 'JSON of that shape'}) }}
{% endmacro %}
