{# The watermark is taken from the rows that the model returns, but since_watermark's column is
   written in terms of the model's inputs. These macros find the one in the other. #}

{# Parse time: what the text of the unfiltered SELECT tells. #}
{% macro _declare_window(windows, sql) %}
    {% if not windows %}
        {{ return(none) }}
    {% endif %}
    {% set re = modules.re %}
    {% set expressions = windows | map(attribute='column') | unique | list %}
    {% set spelled = re.findall('\\w+|\\S', expressions[0]) %}
    {% set pattern = [] %}
    {% for token in spelled %}
        {% do pattern.append(re.escape(token)) %}
    {% endfor %}
    {% set alias = re.search('(?is)(?:\\bselect|,)\\s*' ~ pattern | join('\\s*') ~ '\\s+as\\s+(\\w+|"(?:[^"]|"")+")', sql) %}

    {% set selected = namespace(all=true) %}
    {% for name in highwater._identifiers(expressions | join(' , ')) if name | lower not in sql | lower | replace('""', '"') %}
        {% set selected.all = false %}
    {% endfor %}

    {{ return(dict(
        windows | min(attribute='lookback'),
        column=expressions | join(', '),
        single=expressions | length == 1,
        alias=highwater._names(alias.group(1))[0] if alias and expressions | length == 1 else none,
        selected=selected.all,
        redefined=re.search('(?i)(\\bas\\s+|[)\']\\s*)"?' ~ re.escape(highwater._unqualified(expressions[0]).strip('"')) ~ '(?!\\w)', sql) is not none
    )) }}
{% endmacro %}


{% macro _unqualified(expression) %}
    {{ return(modules.re.sub('(?:\\b[^\\W\\d]\\w*|"[^"]+")\\.(?=[^\\W\\d]|")', '', expression)) }}
{% endmacro %}


{# The names of the columns in an expression: its words, less strings, functions, types and keywords. #}
{% macro _identifiers(expression) %}
    {% set noise = "'[^']*'|(::|\\bas\\s+)[\\w ]+(\\([\\d, ]+\\))?|\\b\\w+\\s*\\("
        ~ "|\\b(at time zone|case|when|then|else|end|and|or|not|is|null|interval|(second|minute|hour|day)s?|\\d+)\\b" %}
    {% set names = [] %}
    {% for match in modules.re.finditer('("(?:[^"]|"")+")|' ~ noise ~ '|(?P<word>\\w+)', highwater._unqualified(expression), modules.re.I) %}
        {% do names.extend(highwater._names(match.group(1) or match.group('word'))) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# The stamp as SQL over `columns`, which `relation` has; none if they do not hold it. It is
   `guessed` if the SELECT may have changed the value on the way. #}
{% macro _find_stamp(load, columns, relation) %}
    {% set window, by_name = load.window, {} %}
    {% for column in columns %}
        {% do by_name.update({column.name | lower: column}) %}
    {% endfor %}
    {% set plain = modules.re.fullmatch('\\w+|"(?:[^"]|"")+"', highwater._unqualified(window.column)) %}
    {% set column = by_name.get(window.alias | lower if window.alias else none)
        or (by_name.get(highwater._names(plain.group(0))[0] | lower) if plain else none) %}

    {% if not column and not plain and window.single and not highwater._identifiers(window.column) | map('lower') | reject('in', by_name) | list %}
        {% set sql = '(' ~ highwater._unqualified(window.column) ~ ')' %}
        {% set described = highwater._engine('describe', load.prelude ~ 'select ' ~ sql ~ ' as stamp from ' ~ relation ~ ' as stamped') %}
        {{ return(highwater._stamp(sql, described[0].type, window)) }}
    {% endif %}

    {% set guessed = not column or (window.redefined and column.name | lower != window.alias | lower) %}
    {% set column = column or (by_name.get(load.version[0] | lower) if window.selected and load.version else none) %}
    {{ return(dict(highwater._stamp(adapter.quote(column.name), column.type, window), guessed=guessed) if column else none) }}
{% endmacro %}
