{# All the files are one layout, with a field for every key. Its type is what all its values
   suggest. #}
{% macro _json_layouts(paths) %}
    {% set lines %}
        read_json_objects(
            {{ highwater._path_list(paths) }},
            format = 'auto', hive_partitioning = false, filename = '_file'
        )
    {% endset %}
    {% set day = "\\d{4}-\\d\\d-\\d\\d" %}
    {% set time = "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?" %}
    {% set query %}
        select
            case when json_type(lines.json) = 'OBJECT' then entry.key end as name,
            min(_file) as path,
            bool_or(entry.type = 'DOUBLE') as has_fractions,
            case
                when bool_and(entry.type = 'NULL') then '"NULL"'
                when bool_and(entry.type in ('NULL', 'BOOLEAN')) then 'BOOLEAN'
                when bool_and(entry.type in ('NULL', 'BIGINT', 'UBIGINT')) then 'BIGINT'
                when bool_and(entry.type in ('NULL', 'BIGINT', 'UBIGINT', 'DOUBLE')) then 'DOUBLE'
                when bool_and(entry.type in ('NULL', 'OBJECT', 'ARRAY')) then 'JSON'
                when bool_and(regexp_full_match(entry.value, 'null|"{{ day }}"')) then 'DATE'
                when bool_and(regexp_full_match(entry.value, 'null|"{{ day }}({{ time }})?"'))
                    then 'TIMESTAMP'
                when bool_and(
                    regexp_full_match(entry.value, 'null|"{{ day }}{{ time }}(Z|[+-][\d:]+)"')
                ) then 'TIMESTAMP WITH TIME ZONE'
                else 'VARCHAR'
            end as type
        from {{ lines }} as lines, json_each(lines.json) as entry
        group by 1
        order by min(entry.id), 1
    {% endset %}

    {% set fields = [] %}
    {% for key in highwater._query(query) %}
        {% if key.name is none %}
            {% set message %}
                {{ key.path }} holds something that is not a JSON object. Give it one object on each
                line, or one array of objects with no byte-order mark.
            {% endset %}
            {% do highwater._refuse(message) %}
        {% endif %}
        {% do fields.append(dict(key, sql=highwater._json_text(key), is_text=true)) %}
    {% endfor %}
    {{ return([{"paths": paths, "relation": lines, "fields": fields, "is_sparse": true}]) }}
{% endmacro %}


{# The JSON parser rounds long numbers to doubles, so their digits are taken from the line
   itself. #}
{% macro _json_text(key) %}
    {% set pointer = "/" ~ key.name | replace("~", "~0") | replace("/", "~1") %}
    {% set text %}(json ->> {{ highwater._literal(pointer) }}){% endset %}
    {% if not key.has_fractions %} {{ return(text) }} {% endif %}

    {% set number = '"\\Q' ~ key.name ~ '\\E"\\s*:\\s*(-?[\\d.]+)\\s*[,}]' %}
    {% set digits %}regexp_extract(json, {{ highwater._literal(number) }}, 1){% endset %}
    {% set exact %}
        if(
            try_cast({{ digits }} as double) = try_cast({{ text }} as double),
            {{ digits }},
            {{ text }}
        )
    {% endset %}
    {{ return(exact | trim) }}
{% endmacro %}
