{# Each format sorts its files into layouts: files that can be read together. A layout has
     paths, relation   the files, and what to select from
     fields            each with its `name`, `sql` and `type`. One that `is_text` has its value as
                       text, and a type only as a suggestion.
   Everything after that is the same for all formats, and for `key=value` folders. #}

{# Names match whatever their letter case, and whether words are parted by spaces, dashes or underscores. #}
{% macro _match_name(name) %}
    {{ return(modules.re.sub('(?<=\\w)[\\s_-]+(?=\\w)', '_', name | trim | lower)) }}
{% endmacro %}


{% macro _by_match_name(names) %}
    {% set by_name = {} %}
    {% for name in names %}
        {% do by_name.setdefault(highwater._match_name(name), name) %}
    {% endfor %}
    {{ return(by_name) }}
{% endmacro %}


{# The user's `columns`, with each type as DuckDB spells it. #}
{% macro _declared_types(columns) %}
    {% set select, types = [], {} %}
    {% for name, type in columns.items() %}
        {% do select.append('cast(null as ' ~ type ~ ') as ' ~ adapter.quote(name)) %}
    {% endfor %}
    {% for column in highwater._engine('describe', 'select ' ~ select | join(', ')) %}
        {% do types.update({column.name: column.type}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}


{# The types that earlier files had, widened and added to by these layouts. #}
{% macro _file_types(known, layouts) %}
    {% set types, names = dict(known), highwater._by_match_name(known) %}
    {% for layout in layouts %}
        {% for field in layout.fields %}
            {% set name = names.setdefault(highwater._match_name(field.name), field.name) %}
            {% set was = types.get(name, '"NULL"') %}
            {% set type = field.type if was in ['"NULL"', field.type] else was if field.type == '"NULL"' else highwater._wider(was, field.type) %}
            {% if not type and not field.is_text %}
                {% do highwater._refuse(
                    "the column " ~ name ~ " is " ~ field.type ~ " in " ~ layout.paths[0] ~ " but " ~ was ~ " in earlier files, and no type "
                    ~ "holds both exactly. Write the file again with that type, or declare one in `columns`."
                ) %}
            {% endif %}
            {# Text is checked value by value, so it can be tried in the type it had. JSON has one kind of number. #}
            {% do types.update({name: type or ('DOUBLE' if (was, field.type) == ('BIGINT', 'DOUBLE') else was)}) %}
        {% endfor %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}


{# A file may lack declared columns, or have others. With both at once, one may be the other
   misspelled, unless the format is `sparse` and leaves out what is NULL. #}
{% macro _check_layout(layout, declared, folders) %}
    {% set names = highwater._by_match_name(declared) %}
    {% set found = highwater._by_match_name(layout.fields | map(attribute='name') | select) %}
    {% set lacking = names | reject('in', found) | reject('in', highwater._by_match_name(folders | map(attribute='name'))) | list %}
    {% set unknown = found | reject('in', names) | list %}
    {% set file = layout.paths[0] ~ (' (and ' ~ (layout.paths | length - 1) ~ ' more)' if layout.paths[1:] else '') %}

    {% if unknown and unknown | length == found | length %}
        {% do highwater._refuse(file ~ " names none of the declared columns (" ~ declared | join(', ') ~ "). Give it a header with them, or correct `columns`.") %}
    {% elif lacking and unknown and not layout.sparse %}
        {% do highwater._refuse(
            file ~ " lacks " ~ lacking | join(', ') ~ " but has " ~ unknown | join(', ') ~ ", which `columns` does not declare. "
            ~ "Correct the file or, if they really are other columns, declare them too."
        ) %}
    {% endif %}
{% endmacro %}


{# The relation that the model sees. A folder gives a value where the file has none. #}
{% macro _file_rows(layouts, folders, column_types, folder_types) -%}
    {%- set types, names = dict(column_types), highwater._by_match_name(column_types) -%}
    {%- for name, type in folder_types.items() if highwater._match_name(name) not in names -%}
        {%- do types.update({name: type}) -%}
    {%- endfor -%}
    (
    {%- for layout in layouts or [{'relation': "(select '' as _file where false)", 'fields': []}] %}
        {%- set own, from_path = highwater._group_fields(layout.fields), highwater._group_fields(folders) %}
        {{ 'union all' if not loop.first }}
        select
        {%- for name, type in types.items() %}
            {%- set fields = own.get(highwater._match_name(name), []) %}
            {%- if fields[1:] and not layout.sparse %}
                {%- do highwater._refuse(layout.paths[0] ~ " has the column " ~ name ~ " twice. Remove or rename one.") %}
            {%- endif %}
            coalesce(
                {%- for field in fields + from_path.get(highwater._match_name(name), []) if type != '"NULL"' %}{{ highwater._field_as(field, name, type) }}, {% endfor -%}
                cast(null as {{ type }})) as {{ adapter.quote(name) }},
        {%- endfor %}
            _file
        from {{ layout.relation }}
    {%- endfor %}
    )
{%- endmacro %}


{% macro _group_fields(fields) %}
    {% set groups = {} %}
    {% for field in fields %}
        {% do groups.setdefault(highwater._match_name(field.name), []).append(field) %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}


{% macro _field_as(field, name, type) %}
    {% if field.is_text %}
        {{ return(highwater._strict_cast(field.sql, name, type, field.unsure_points)) }}
    {% elif field.type in ['"NULL"', type] or highwater._wider(type, field.type) == type %}
        {{ return('cast(' ~ field.sql ~ ' as ' ~ type ~ ')') }}
    {% endif %}
    {% set value = 'to_json(' ~ field.sql ~ ')' if highwater._kind(field.type) == 'nested' else field.sql %}
    {{ return(highwater._strict_cast('cast(' ~ value ~ ' as varchar)', name, type)) }}
{% endmacro %}
