{# Whether the whole text fits a regular expression. #}
{% macro _fits(pattern, text) %}
    {{ return(modules.re.search("^(?:" ~ pattern ~ ")$", text | string) is not none) }}
{% endmacro %}


{# A regular expression for a character of a bare name: any but a space or an ASCII sign. `\w` takes
   dbt 2 half a millisecond to compile, on every call. #}
{% macro _name_character() %} {{ return("[^\\s\\x00-/:-@\\[-^`{-\\x7f]") }} {% endmacro %}


{# Whether the text is one SQL name, bare or in double quotes. #}
{% macro _is_name(text) %}
    {% set pattern = highwater._name_character() ~ '+|"(?:[^"]|"")+"' %}
    {{ return(highwater._fits(pattern, text) and not text[0].isdigit()) }}
{% endmacro %}


{# SQL as a list of its names, numbers, strings and signs, with no comments or spacing. #}
{% macro _words(sql) %}
    {% set comment = "--[^\\n]*|/\\*.*?\\*/" %}
    {% set text = "'(?:[^']|'')*'|[$][$].*?[$][$]" %}
    {% set quoted_name = '"(?:[^"]|"")*"' %}
    {% set name = highwater._name_character() ~ "+" %}
    {% set word = "(?s)" ~ [comment, text, quoted_name, name, "\\S"] | join("|") %}

    {% set words = [] %}
    {% for found in modules.re.findall(word, sql | string) if found[:2] not in ["--", "/*"] %}
        {% do words.append(found) %}
    {% endfor %}
    {{ return(words) }}
{% endmacro %}


{# SQL in a form that `in` can search for whole words, whatever their case and spacing. #}
{% macro _searchable(sql) %}
    {{ return(" " ~ highwater._words(sql) | join(" ") | lower | replace('"', "") ~ " ") }}
{% endmacro %}


{# The names among `known` that an expression uses. #}
{% macro _mentioned(sql, known) %}
    {% set text = highwater._searchable(sql) %}
    {% set names = [] %}
    {% for name in known if name | lower in text and highwater._searchable(name) in text %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
