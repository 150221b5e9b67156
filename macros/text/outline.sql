{# What can be told of a query from its words alone. It chooses between a fast way to load and a
   slower one, so whatever is not understood should take the slower. #}
{# Each word of a query, in lower case unless it is a string, with:
     clause         the keyword that began its clause, or "(" in a function's brackets
     depth          how many brackets are open around it
     before, after  its neighbours #}
{% macro _outline(sql) %}
    {% set keywords = [
        "select", "from", "where", "group", "having", "window", "qualify", "order", "limit",
        "union", "except", "intersect", "values",
    ] %}
    {% set words = [] %}
    {% for word in highwater._words(sql) %}
        {% do words.append(word if word[0] in "'$" else word | lower) %}
    {% endfor %}

    {% set clauses = ["("] %}
    {% set outline = [] %}
    {% for before, word, after in zip(["("] + words, words, words[1:] + [")"]) %}
        {# As in `is distinct from` and `extract(day from ...)`. #}
        {% set is_operator = before in ["distinct", "."]
            or (word == "from" and clauses[-1] == "(" and clauses[1:] and before != "(") %}
        {% if word in [")", "]", "}"] and clauses[1:] %} {% do clauses.pop() %}
        {% elif word in keywords and not is_operator %}
            {% do clauses.pop() %} {% do clauses.append(word) %}
        {% elif word == "with" and before in ["(", ";", "as"] %}
            {% do clauses.pop() %} {% do clauses.append(word) %}
        {% endif %}

        {% do outline.append({
            "word": word,
            "clause": clauses[-1],
            "depth": clauses | length - 1,
            "before": before,
            "after": after,
        }) %}
        {% if word in ["(", "[", "{"] %}
            {% set holds_tables = clauses[-1] == "from" and before in ["from", "join", ",", "("] %}
            {% do clauses.append("from" if holds_tables else "(") %}
        {% endif %}
    {% endfor %}
    {{ return(outline) }}
{% endmacro %}


{% macro _outline_text(outline) %}
    {{ return(" " ~ outline | map(attribute="word") | join(" ") ~ " ") }}
{% endmacro %}


{# The outline without the expressions that compute these columns. If it also uses one of them for
   something else, it is returned whole. #}
{% macro _without_columns(outline, names) %}
    {% set spellings = [] %}
    {% for name in names | map("lower") %}
        {% do spellings.extend([name, highwater._quote(name)]) %}
    {% endfor %}

    {% set kept = [] %}
    {% for part in outline %}
        {% set ends_item = part.clause == "select" and part.after in [",", "from", ")", "union"] %}
        {% if part.word not in spellings %} {% do kept.append(part) %}
        {% elif not ends_item %} {{ return(outline) }}
        {% else %}
            {% for earlier in kept | reverse | list %}
                {% if earlier.depth == part.depth and earlier.word in ["select", ","] %}
                    {% break %}
                {% endif %}
                {% do kept.pop() %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(kept) }}
{% endmacro %}


{# What a query reads, other than its own CTEs. Each has its dotted `path` as a list, its `alias`,
   and whether it `is_function`, with its first `argument`. #}
{% macro _table_references(outline) %}
    {% set words = outline | map(attribute="word") | list %}
    {% set ctes, unfinished = [], {} %}
    {% set references = [] %}
    {% for part in outline %}
        {% if part.clause == "with" and part.before in ["with", "recursive", ","] %}
            {% do unfinished.update({part.depth: highwater._unquoted(part.word)}) %}
        {% endif %}
        {# Inside its own definition, a CTE's name means a table, unless it is recursive. #}
        {% if part.clause == "with" and (part.word == ")" or "recursive" in words) %}
            {% do ctes.append(unfinished.get(part.depth, "")) %}
        {% endif %}

        {% set is_table = part.clause == "from"
            and part.before in ["from", "join", "lateral", ",", "("]
            and part.word not in ["(", ")", "from", "lateral"] %}
        {% if is_table %}
            {% set reference = highwater._table_reference(words[loop.index0 : loop.index0 + 7]) %}
            {% if reference.path | join(".") not in ctes %}
                {% do references.append(reference) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(references) }}
{% endmacro %}


{% macro _table_reference(words, path=[]) %}
    {% set path = path + [highwater._unquoted(words[0])] %}
    {% if words[1:2] == ["."] %}
        {{ return(highwater._table_reference(words[2:], path)) }}
    {% endif %}

    {% set following = words[1:3] | reject("eq", "as") | list + [""] %}
    {{ return({
        "path": path,
        "alias": highwater._unquoted(following[0]),
        "is_function": following[0] == "(",
        "argument": words[2] if following[0] == "(" else "",
    }) }}
{% endmacro %}
