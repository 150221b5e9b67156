{# The columns of a table that holds both the stored and the offered ones. Each has:
     name, quoted, type, kind   as it will be
     stored, source             its type now, in the table and in the offer, or none
     source_name                its spelling in the offer #}
{% macro _align(offered, stored, relation) %}
    {% set by_name = {} %}
    {% for column in stored %}
        {% do by_name.update({column.name | lower: {'name': column.name, 'type': column.type, 'stored': column.type, 'source': none}}) %}
    {% endfor %}

    {% for offer in offered %}
        {% set column = by_name.setdefault(offer.name | lower, {'name': offer.name, 'stored': none}) %}
        {% do column.update({'source': offer.type, 'source_name': offer.name}) %}
        {% if offer.type != column.stored %}
            {% do highwater._settle_type(column, relation) %}
        {% endif %}
    {% endfor %}

    {% for column in by_name.values() %}
        {% do column.update({'quoted': adapter.quote(column.name), 'kind': highwater._kind(column.type)}) %}
    {% endfor %}
    {{ return(by_name.values() | list) }}
{% endmacro %}


{% macro _settle_type(column, relation) %}
    {% set untyped = column.source in ['"NULL"', 'unknown'] %}
    {% set offered = (column.stored or 'integer') if untyped else highwater._engine('storable', column.source) %}
    {% set type = highwater._wider(column.stored, offered) if column.stored else offered %}

    {% do column.update({'type': type} if type else highwater._retype(column, offered, relation)) %}
{% endmacro %}


{# No type holds all values of both, but one may hold those that are there. #}
{% macro _retype(column, offered, relation) %}
    {% set quoted, holds = adapter.quote(column.name), 'select 1 from ' ~ relation ~ ' where ' %}
    {% if relation is not none and not highwater._query(holds ~ quoted ~ ' is not null limit 1') %}
        {{ return({'type': offered, 'stored': none, 'remade': true}) }}
    {% elif relation is not none and highwater._kind(column.stored) == 'integer' and 'double' in offered | lower
        and not highwater._query(holds ~ quoted ~ ' not between ' ~ -(2 ** 53) ~ ' and ' ~ 2 ** 53 ~ ' limit 1') %}
        {{ return({'type': offered}) }}
    {% endif %}
    {% do highwater._refuse(
        "the column " ~ column.name ~ " is stored as " ~ column.stored ~ " and now arrives as " ~ column.source
        ~ ", and no type holds both exactly. Give it a new name, cast it to " ~ column.stored ~ " if that loses nothing, or alter the table yourself."
    ) %}
{% endmacro %}


{# A select list that gives one side, 'source' or 'stored', the aligned names and types. #}
{% macro _project(columns, side) %}
    {% set select = [] %}
    {% for column in columns %}
        {% set value = 'null' if not column[side] else adapter.quote(column.source_name) if side == 'source' else column.quoted %}
        {% set value = value if column[side] == column.type else 'cast(' ~ value ~ ' as ' ~ column.type ~ ')' %}
        {% do select.append(value if value == column.quoted else value ~ ' as ' ~ column.quoted) %}
    {% endfor %}
    {{ return(select | join(', ')) }}
{% endmacro %}
