{# The columns of a table that holds both the stored and the offered ones. Each has:
     name, quoted, type, kind  as it will be
     stored, source            its type now, in the table and in the offer, or none
     source_name               its spelling in the offer
     is_remade                 it is empty in the table, and takes a type that it cannot be cast to
   `relation` holds the stored values, which may settle a clash of types. It may be none. #}
{% macro _align(offered, stored, relation) %}
    {% set offers = dict(zip(highwater._lower_names(offered), offered)) %}
    {% set stored_names = highwater._lower_names(stored) %}

    {% set columns = [] %}
    {% for column in stored %}
        {% set offer = offers.get(column.name | lower, none) %}
        {% do columns.append(highwater._aligned(column.name, column.type, offer, relation)) %}
    {% endfor %}
    {% for offer in offered if offer.name | lower not in stored_names %}
        {% do columns.append(highwater._aligned(offer.name, none, offer, relation)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The columns of a query, or of a table, as they are. #}
{% macro _columns_of(sql) %}
    {{ return(highwater._align([], highwater._engine("describe", sql), none)) }}
{% endmacro %}


{% macro _aligned(name, stored_type, offer, relation) %}
    {% set column = {
        "name": name,
        "quoted": highwater._quote(name),
        "type": stored_type,
        "stored": stored_type,
        "source": offer.type if offer else none,
        "source_name": offer.name if offer else none,
        "is_remade": false,
    } %}
    {% if offer and offer.type != stored_type %}
        {% set column = highwater._with_common_type(column, relation) %}
    {% endif %}
    {{ return(dict(column, kind=highwater._kind(column.type))) }}
{% endmacro %}


{% macro _with_common_type(column, relation) %}
    {% if column.source in ['"NULL"', "unknown"] %}
        {{ return(dict(column, type=column.stored or "integer")) }}
    {% endif %}

    {% set offered = highwater._engine("storable", column.source) %}
    {% if not column.stored %} {{ return(dict(column, type=offered)) }} {% endif %}
    {% set wider = highwater._wider(column.stored, offered)
        or highwater._wider(column.stored, highwater._engine("base_type", offered)) %}
    {% if wider %} {{ return(dict(column, type=wider)) }} {% endif %}

    {# No type holds all values of both, but the offered one may hold those that are stored. #}
    {% set filled %}select 1 from {{ relation }} where {{ column.quoted }} is not null{% endset %}
    {% set bound = highwater._exact_bound(column.stored, offered) %}
    {% set too_large %}
        select 1 from {{ relation }}
        where {{ column.quoted }} not between -{{ bound }} and {{ bound }}
    {% endset %}

    {% if relation and not highwater._has_rows(filled) %}
        {{ return(dict(column, type=offered, stored=none, is_remade=true)) }}
    {% elif relation and bound and not highwater._has_rows(too_large) %}
        {{ return(dict(column, type=offered)) }}
    {% endif %}

    {% call highwater._refuse() %}
        the column {{ column.name }} is stored as {{ column.stored }} and now arrives as
        {{ column.source }}, and no type holds both exactly. Give it a new name, cast it to
        {{ column.stored }} if that loses nothing, or alter the table yourself.
    {% endcall %}
{% endmacro %}


{# Up to what size a stored number is exact in the offered type, as SQL, or none. #}
{% macro _exact_bound(stored, offered) %}
    {% set kinds = [highwater._kind(stored), highwater._kind(offered)] %}
    {% if kinds[0] == "integer" and "double" in offered | lower %} {{ return("9007199254740992") }}
    {% elif kinds in [["integer", "decimal"], ["decimal", "decimal"]] %}
        {% set has, takes = highwater._digits(stored), highwater._digits(offered) %}
        {% if has.places <= takes.places and takes.whole %}
            {{ return("9" * [takes.whole, 18] | min) }}
        {% endif %}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# A select list that gives one side, "source" or "stored", the aligned names and types. #}
{% macro _project(columns, side) %}
    {% set items = [] %}
    {% for column in columns %}
        {% if not column[side] %} {% set value = "null" %}
        {% elif side == "source" %} {% set value = highwater._quote(column.source_name) %}
        {% else %} {% set value = column.quoted %}
        {% endif %}

        {% if column[side] != column.type %}
            {% set value = "cast(" ~ value ~ " as " ~ column.type ~ ")" %}
        {% endif %}
        {% do items.append(value if value == column.quoted else value ~ " as " ~ column.quoted) %}
    {% endfor %}
    {{ return(items | join(", ")) }}
{% endmacro %}


{# The columns that an argument names, or a refusal. #}
{% macro _pick(columns, names, argument) %}
    {% for name in names if not highwater._named(columns, [name]) %}
        {% call highwater._refuse() %}
            {{ argument }} names {{ name }}, which is not among the columns:
            {{ highwater._spelled(columns) }}. Select it, or correct the name.
            {% if highwater._named(columns, ["_file"]) %}
                If the files wrap their rows in a list, name that in `records`.
            {% endif %}
        {% endcall %}
    {% endfor %}
    {{ return(highwater._named(columns, names)) }}
{% endmacro %}
