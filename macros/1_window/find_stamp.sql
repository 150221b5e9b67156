{# The watermark is taken from the rows that the model returns, but since_watermark's column is
   written in terms of the model's inputs. These macros find the one in the other. The text of the
   SELECT only suggests a column: unless that is `certain`, _check_watermark holds it to the data. #}

{# Parse time. `candidates` are the names that the column may have in the output, likeliest first. #}
{% macro _declare_window(windows, version, sql) %}
    {% set re, sql = modules.re, highwater._without_comments(sql) | lower %}
    {% set expressions = windows | map(attribute='column') | unique | list %}
    {% set identifiers = highwater._identifiers(expressions | join(' , ')) | map('lower') | list %}
    {% set single, version = expressions | length == 1, version[:1] | map('lower') | list %}
    {% set plain = single and re.fullmatch(highwater._name_pattern(), highwater._unqualified(expressions[0])) %}
    {% set own = identifiers if plain else [] %}

    {% set tokens = [] %}
    {% for token in re.findall('\\w+|\\S', expressions[0] | lower) %}
        {% do tokens.append(re.escape(token)) %}
    {% endfor %}
    {% set renaming = '(?:\\bselect|,)\\s*(?:\\w+\\.)?' ~ tokens | join('\\s*') ~ '\\s+as\\s+(' ~ highwater._name_pattern() ~ ')' %}
    {% set aliases = highwater._names(re.findall(renaming, sql)) if single else [] %}
    {% set redefined = own and re.search('(\\bas\\s+|[)\']\\s*)"?' ~ re.escape(own[0]) ~ '(?!\\w)', sql) %}
    {% set named = aliases + own if redefined or '.' in expressions[0] else version | select('in', aliases + own) | list + own + aliases %}
    {% set mentioned = not identifiers | reject('in', sql | replace('""', '"')) | list %}
    {% set explicit = windows | map(attribute='selected_as') | select | list %}

    {{ return(dict(
        windows | max(attribute='lookback'),
        calls=windows | sum(attribute='calls', start=[]),
        column=expressions | join(', '),
        candidates=highwater._names(explicit[:1]) | map('lower') | list or named,
        inputs=identifiers if single and not plain and not explicit else none,
        fallback=version if mentioned and not explicit else [],
        certain=plain and not explicit and (not mentioned or not (aliases or redefined or re.findall('\\b(?:from|join)\\b', sql)[1:]))
    )) }}
{% endmacro %}


{% macro _unqualified(expression) %}
    {{ return(modules.re.sub('(?:\\b[^\\W\\d]\\w*|"[^"]+")\\.(?=[^\\W\\d]|")', '', expression)) }}
{% endmacro %}


{# The names of the columns in an expression: its words, less strings, functions, types and keywords. #}
{% macro _identifiers(expression) %}
    {% set noise = "'[^']*'|(?:::|\\bas\\s+)[\\w ]+(?:\\([\\d, ]+\\))?|\\b\\w+\\s*\\("
        ~ "|\\b(?:at time zone|case|when|then|else|end|and|or|not|is|null|interval|(?:second|minute|hour|day)s?|\\d+)\\b" %}
    {% set words = modules.re.findall('(?i)' ~ noise ~ '|(' ~ highwater._name_pattern() ~ ')', highwater._unqualified(expression)) %}
    {{ return(highwater._names(words | select | list)) }}
{% endmacro %}


{# The stamp as SQL over `columns`, which `relation` has; none if they do not hold it. It is a
   candidate, or else the window's expression worked out again, or else the version. #}
{% macro _find_stamp(load, columns, relation) %}
    {% set window, by_name = load.window, {} %}
    {% for column in columns %}
        {% do by_name.update({column.name | lower: column}) %}
    {% endfor %}

    {% set name = window.candidates | select('in', by_name) | first %}
    {% if not name and window.inputs and not window.inputs | reject('in', by_name) | list %}
        {% set sql = '(' ~ highwater._unqualified(window.column) ~ ')' %}
        {% set described = highwater._engine('describe', load.prelude ~ 'select ' ~ sql ~ ' as stamp from ' ~ relation ~ ' as stamped') %}
        {{ return(highwater._stamp(sql, described[0].type, window)) }}
    {% endif %}
    {% set column = by_name.get(name or window.fallback | first) %}
    {{ return(dict(highwater._stamp(adapter.quote(column.name), column.type, window), certain=window.certain and name) if column else none) }}
{% endmacro %}
