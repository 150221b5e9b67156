{# Keys are equal if the database says so, as `Bob` and `bob` are under some collations. Values are
   the same only if they are spelled alike. #}
{# Whether two rows differ in any of `columns`. NULL equals NULL. #}
{% macro _differ(columns, left, right) %}
    {% set tests %}
        {%- for column in columns %}
            {{ "or" if not loop.first }}
            {{ highwater._comparable(left ~ "." ~ column.quoted, column) }}
                is distinct from {{ highwater._comparable(right ~ "." ~ column.quoted, column) }}
        {%- endfor %}
    {% endset %}
    {{ return("(" ~ (tests | trim or "false") ~ ")") }}
{% endmacro %}


{# As _differ for one column, but a float may be a little off: a sum of floats depends on the order
   in which the engine happens to add them. #}
{% macro _clearly_differs(column, left, right) %}
    {% set differs = highwater._differ([column], left, right) %}
    {% if column.kind != "float" %} {{ return(differs) }} {% endif %}

    {% set ours, theirs = left ~ "." ~ column.quoted, right ~ "." ~ column.quoted %}
    {% set tolerance = "1e-9" if "double" in column.type | lower else "1e-4" %}
    {% set is_near %}
        abs({{ ours }} - {{ theirs }}) < {{ tolerance }} * (1 + abs({{ ours }}))
    {% endset %}
    {{ return("(" ~ differs ~ " and not coalesce(" ~ is_near | trim ~ ", false))") }}
{% endmacro %}


{# A value in a form that equals only what is the same, whatever its collation. #}
{% macro _comparable(value, column) %}
    {% if column.kind not in ["text", "nested", "other"] %} {{ return(value) }} {% endif %}
    {{ return(highwater._engine("comparable", value, column)) }}
{% endmacro %}


{# A select list of the columns, under their own names, in a form that can be grouped. #}
{% macro _comparable_list(columns) -%}
    {%- for column in columns -%}
        {{ highwater._comparable(column.quoted, column) }} as {{ column.quoted }}
        {{- ", " if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# Whether the `left` row sorts before the `right` one by `columns`. NULL is the oldest. #}
{% macro _is_older(columns, left, right) -%}
    {%- set ours = left ~ "." ~ columns[0].quoted -%}
    {%- set theirs = right ~ "." ~ columns[0].quoted -%}
    (
        {{ ours }} < {{ theirs }} or ({{ ours }} is null and {{ theirs }} is not null)
        {%- if columns[1:] %}
            or (
                {{ ours }} is not distinct from {{ theirs }}
                and {{ highwater._is_older(columns[1:], left, right) }}
            )
        {%- endif %}
    )
{%- endmacro %}


{# A condition: the row that goes by `alias` has a key that `relation` has. With no key, none
   has. #}
{% macro _has_key_in(key, alias, relation) %}
    {% if not key %} {{ return("false") }} {% endif %}
    {# Only the key is selected: on Trino, another column could hide an alias of the same name. #}
    exists (
        select 1
        from (select {{ highwater._list(key) }} from {{ relation }} as keyed) as keyed
        where {{ highwater._equal(key, "keyed", alias) }}
    )
{% endmacro %}


{# The rows of `relation` that come last in `order` for their key. `ties` keeps all such rows. #}
{% macro _newest(relation, key, order, ties=false) %}
    {% set numbering = "rank()" if ties else "row_number()" %}
    select *
    from
        (
            select
                *,
                {{ numbering }} over (
                    partition by {{ highwater._list(key) }}
                    {%- if order %}
                        order by {{ highwater._list(order, suffix=" desc nulls last") }}
                    {%- endif %}
                ) as _hw_place
            from {{ relation }} as candidates
        ) as ranked
    where {{ highwater._is_first("_hw_place") }}
{% endmacro %}


{# A query for the values of `columns` that several rows of `relation` share. #}
{% macro _repeated(relation, columns) %}
    select {{ highwater._list(columns) }}
    from {{ relation }} as repeats
    group by {{ highwater._list(columns) }}
    having count(*) > 1
{% endmacro %}


{# Whether two rows are alike in `columns`, NULLs included. An engine that cannot join on that is
   given their hashes to join on. #}
{% macro _alike(columns, left, right) %}
    {% set tests = [] %}
    {% set qualified = {left: [], right: []} %}
    {% for column in columns %}
        {% set sides = [] %}
        {% for alias in [left, right] %}
            {% set value = alias ~ "." ~ column.quoted %}
            {% do qualified[alias].append(dict(column, quoted=value)) %}
            {% do sides.append(highwater._comparable(value, column)) %}
        {% endfor %}
        {% do tests.append(sides | join(" is not distinct from ")) %}
    {% endfor %}
    {% if highwater._engine_has("joins_nulls") %} {{ return(tests | join(" and ")) }} {% endif %}

    {{ highwater._engine("row_hash", qualified[left]) }}
    = {{ highwater._engine("row_hash", qualified[right]) }}
    and {{ tests | join(" and ") }}
{% endmacro %}


{# A condition that finds the rows of a large table which have a key of a small `relation`. Unlike
   _has_key_in it may be NULL, but no engine answers it by collecting the large table's keys. #}
{% macro _key_among(key, relation) %}
    ({{ highwater._list(key) }}) in (select {{ highwater._list(key) }} from {{ relation }} as keyed)
{% endmacro %}
