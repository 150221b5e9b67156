{# Whether each row of a query is known to come from one row of its table or, with `joins`, from one
   row of each table. Every word must have its place in this small grammar:
     - a value is followed only by a sign, a linking word or an alias;
     - a call is of a known scalar function, as any other may be an aggregate or hide a window;
     - a subquery is a CTE, a table or a branch of a union.
   So a clause that it does not know, such as `qualify`, gives false. #}
{% macro _is_row_wise(outline, joins=false) %}
    {% set links = highwater._linking_words(joins) %}
    {% set endings = ["end", "precision", "varying", "second", "minute", "hour", "day", "month"] %}
    {% set callable = links + highwater._scalar_functions() %}
    {% set qualifiers = outline | selectattr("after", "eq", ".") | map(attribute="word") | list %}
    {% set signs = "([{,.;:+-*/%<>=!|&^~@?" %}

    {% for part in outline %}
        {% set follows_value = part.before not in links and part.before not in signs %}
        {% if part.word == "(" and part.after in ["select", "with", "from"] %}
            {% set is_known = part.clause ~ " " ~ part.before in [
                "with as", "with materialized", "from from", "from join", "union all"
            ] %}
        {% elif part.word == "(" %}
            {% set is_known = not follows_value or part.before in callable %}
        {% elif part.word == "," %} {% set is_known = joins or part.clause != "from" %}
        {% elif part.word == "distinct" %} {% set is_known = part.before in ["is", "not"] %}
        {% elif part.word == "select" %}
            {% set is_known = not follows_value or part.before == ")" %}
        {% elif follows_value and part.word[0] not in signs ~ ")]}'\"" %}
            {% set is_last = part.after in [",", ")", ";", "from", "where", "union"] %}
            {% set is_alias = part.clause in ["select", "from"] and not part.word[0].isdigit()
                and (is_last or part.word in qualifiers) %}
            {% set is_known = is_alias or part.word in links + endings %}
        {% else %} {% set is_known = true %}
        {% endif %}
        {% if not is_known %} {{ return(false) }} {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{% macro _linking_words(joins) %}
    {% set words %}
        create view with materialized select from where union all as and or not is distinct in
        like ilike escape between case when then else collate interval at without time zone
        {% if joins %} inner left outer cross join on using {% endif %}
    {% endset %}
    {{ return(words.split()) }}
{% endmacro %}


{# Built-in functions of one row, and the types that take a size. #}
{% macro _scalar_functions() %}
    {% set names %}
        cast try_cast coalesce nullif ifnull if greatest least exclude replace rename
        decimal numeric varchar char varying timestamp abs round floor ceil ceiling mod power sign
        lower upper trim btrim ltrim rtrim lpad rpad length substr substring concat concat_ws md5
        left right strpos position split_part regexp_replace regexp_extract to_char to_date
        json_extract json_extract_string json_extract_scalar date date_trunc date_part date_add
        date_diff extract year month day strftime strptime to_timestamp from_unixtime timezone now
    {% endset %}
    {{ return(names.split()) }}
{% endmacro %}
