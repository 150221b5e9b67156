{# Each line is kept as text, and each value checked against its type. Keys match in any letter case. #}
{% macro _read_json(files, types, declared, folders) %}
    {% set lines = 'read_ndjson_objects(' ~ highwater._path_list(files | map(attribute='path')) ~ ", hive_partitioning = false, filename = '_file')" %}
    {% set types, spellings = dict(types), {} %}
    {% set keys = highwater._json_keys(lines) %}

    {% for key in keys %}
        {% if key.name is none %}
            {% do highwater._refuse(key.path ~ " has a line that is not a JSON object. JSON Lines has one object on each line.") %}
        {% endif %}
        {% set name = highwater._spelling(key.name, types) %}
        {% do spellings.setdefault(name, []).append(key.name) %}
        {% if not declared %}
            {% set known = types.get(name, '"NULL"') %}
            {% set widens = (known, key.type) in [('BIGINT', 'DOUBLE'), ('DATE', 'TIMESTAMP')] %}
            {% do types.update({name: key.type if known == '"NULL"' or widens else known}) %}
        {% endif %}
    {% endfor %}
    {% if declared and keys and not types | select('in', spellings) | list %}
        {% do highwater._refuse(keys[0].path ~ " has none of the declared columns (" ~ types | join(', ') ~ "). Correct the file or `columns`.") %}
    {% endif %}

    {% set values = {} %}
    {% for name, type in types.items() if name in spellings and type != '"NULL"' %}
        {% set texts = [] %}
        {% for key in spellings[name] %}
            {% do texts.append(highwater._json_text(key, type)) %}
        {% endfor %}
        {% do values.update({name: highwater._strict_cast('coalesce(' ~ texts | join(', ') ~ ')', name, type)}) %}
    {% endfor %}
    {{ return({'types': types, 'parts': [{'relation': lines, 'values': values}]}) }}
{% endmacro %}


{# Every key in the files, with the type that all its values suggest. #}
{% macro _json_keys(lines) %}
    {% set query %}
        select
            case when json_type(lines.json) = 'OBJECT' then entry.key end as name,
            min(_file) as path,
            case
                when bool_and(entry.type = 'NULL') then '"NULL"'
                when bool_and(entry.type in ('NULL', 'BOOLEAN')) then 'BOOLEAN'
                when bool_and(entry.type in ('NULL', 'BIGINT', 'UBIGINT')) then 'BIGINT'
                when bool_and(entry.type in ('NULL', 'BIGINT', 'UBIGINT', 'DOUBLE')) then 'DOUBLE'
                when bool_and(entry.type in ('NULL', 'OBJECT', 'ARRAY')) then 'JSON'
                when bool_and(regexp_full_match(entry.value, 'null|"\d{4}-\d\d-\d\d"')) then 'DATE'
                when bool_and(regexp_full_match(entry.value, 'null|"\d{4}-\d\d-\d\d([ T][\d:.]+Z?)?"')) then 'TIMESTAMP'
                when bool_and(regexp_full_match(entry.value, 'null|"\d{4}-\d\d-\d\d[ T][\d:.]+(Z|[+-][\d:]+)"')) then 'TIMESTAMP WITH TIME ZONE'
                else 'VARCHAR'
            end as type
        from {{ lines }} as lines, json_each(lines.json) as entry
        group by 1
        order by min(entry.id), 1
    {% endset %}
    {{ return(highwater._rows(query)) }}
{% endmacro %}


{# The JSON parser rounds a number to a double, so a decimal's digits are taken from the line itself. #}
{% macro _json_text(key, type) %}
    {% set text = '(json ->> ' ~ highwater._literal('/' ~ key | replace('~', '~0') | replace('/', '~1')) ~ ')' %}
    {% if highwater._kind(type) != 'decimal' %}
        {{ return(text) }}
    {% endif %}
    {% set digits = 'regexp_extract(json, ' ~ highwater._literal('"\\Q' ~ key ~ '\\E"\\s*:\\s*(-?[\\d.]+)\\s*[,}]') ~ ', 1)' %}
    {{ return('case when try_cast(' ~ digits ~ ' as double) = try_cast(' ~ text ~ ' as double) then ' ~ digits ~ ' else ' ~ text ~ ' end') }}
{% endmacro %}
