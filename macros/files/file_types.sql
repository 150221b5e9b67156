{# The user's `columns`, with each type as DuckDB spells it. #}
{% macro _declared_types(columns) %}
    {% set select, types = [], {} %}
    {% for name, type in columns.items() %}
        {% do select.append('cast(null as ' ~ type ~ ') as ' ~ adapter.quote(name)) %}
    {% endfor %}
    {% for column in highwater._engine('describe', 'select ' ~ select | join(', ')) %}
        {% do types.update({column.name: column.type}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}


{# A column's name as `types` already has it, in whatever letter case. #}
{% macro _spelling(name, types) %}
    {% for known in types if known | lower == name | lower %}
        {{ return(known) }}
    {% endfor %}
    {{ return(name) }}
{% endmacro %}


{# Text as a type, or an error that names the file. DuckDB's own cast would round 1.5 to an integer,
   drop a time's offset, and read 01-02-03 as the year 1. #}
{% macro _strict_cast(text, name, type, separator=',') %}
    {% set kind = highwater._kind(type) %}
    {% if type == 'VARCHAR' %}
        {{ return(text) }}
    {% endif %}

    {% set value = "nullif(trim(" ~ text ~ "), '')" %}
    {% set digits = highwater._digits(type)[1] if kind in ['integer', 'decimal'] else highwater._precision(type) %}
    {% set fraction = '(\\.\\d{0,' ~ digits ~ '}0*)?' %}
    {% set day, time = '\\d{4}[-/]\\d\\d?[-/]\\d\\d?', '\\d\\d?:\\d\\d(:\\d\\d' ~ fraction ~ ')?' %}
    {% set offset = ' ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)' %}
    {% set pattern, hint = {
        'integer': ('[+-]?\\d+' ~ fraction, 'a whole number with no separators'),
        'decimal': ('[+-]?\\d*' ~ fraction, 'a decimal point, not a comma, at most ' ~ digits ~ ' places and no thousands separator'),
        'float': (none, 'a decimal point, not a comma, and no thousands separator'),
        'date': (day ~ '([ T]00:00(:00(\\.0+)?)?)?', 'YYYY-MM-DD: day-first and month-first dates cannot be told apart'),
        'time': (time, 'HH:MM:SS'),
        'timestamp': (day ~ '([ T]' ~ time ~ '( ?(Z|UTC|[+-]00(:?00)?))?)?', 'YYYY-MM-DD HH:MM:SS, or declare timestamptz for times with an offset'),
        'timestamptz': (day ~ '([ T]' ~ time ~ '(' ~ offset ~ ')?)?', 'YYYY-MM-DD HH:MM:SS+00:00'),
    }.get(kind, (none, 'a value of that type')) %}

    {% set cast = 'try_cast(' ~ value ~ ' as ' ~ type ~ ')' %}
    {% if kind == 'timestamptz' %}
        {# Not the session's zone, which may differ from run to run. #}
        {% set cast = "if(regexp_matches(" ~ value ~ ", ':.*" ~ offset ~ "$'), " ~ cast ~ ", timezone('UTC', try_cast(" ~ value ~ " as timestamp)))" %}
    {% elif kind == 'nested' %}
        {% set cast = 'try(cast(cast(' ~ value ~ ' as json) as ' ~ type ~ '))' %}
    {% endif %}

    {% set fits = [cast ~ ' is not null'] + (["regexp_full_match(" ~ value ~ ", '" ~ pattern ~ "')"] if pattern else []) %}
    {% if separator != ',' and kind in ['integer', 'decimal'] and digits < 3 %}
        {# Where commas mark decimals, 1.200 is twelve hundred. #}
        {% do fits.append("not regexp_full_match(" ~ value ~ ", '[+-]?[1-9]\\d{0,2}\\.\\d{3}')") %}
    {% endif %}

    {% set cause = highwater._literal(': the column ' ~ name ~ ' holds "') ~ ' || ' ~ value ~ ' || '
        ~ highwater._literal('", which does not fit ' ~ type ~ '. Write ' ~ hint ~ '. Or declare it as varchar and convert it in the SELECT.') %}
    {{ return(
        'case when ' ~ value ~ ' is null then null when ' ~ fits | join(' and ') ~ ' then ' ~ cast
        ~ " else error('highwater refused ' || _file || " ~ cause ~ ') end'
    ) }}
{% endmacro %}
