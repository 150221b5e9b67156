{# Each format sorts its files into layouts: files that can be read together. A layout has:
     paths, relation  the files, and what to select from
     fields           each with its `name`, `sql` and `type`. One that `is_text` has its value as
                      text, and a type only as a suggestion.
     csv              for CSV, what csv_checks.sql needs
     is_sparse        the format leaves out what is NULL
   Everything after that is the same for all formats, and for `key=value` folders.
   In this folder's other files, `declared` has the types in `columns` by their matched names. #}
{# Names match whatever their letter case, and whatever parts the words: `Province/State` is
   province_state, and `Amount (EUR)` is amount_eur. #}
{% macro _match_names(names) %}
    {% set between_words = "(?<=\\w)" ~ highwater._word_break() ~ "+(?=\\w)" %}
    {% set matched = [] %}
    {% for name in names %}
        {% set words = (name | trim | lower).rstrip(").") %}
        {% do matched.append(modules.re.sub(between_words, "_", words)) %}
    {% endfor %}
    {{ return(matched) }}
{% endmacro %}


{% macro _match_name(name) %} {{ return(highwater._match_names([name])[0]) }} {% endmacro %}


{% macro _word_break() %} {{ return("[\\s_/.()-]") }} {% endmacro %}


{# The types that earlier files had, widened and added to by these layouts. #}
{% macro _file_types(known, layouts) %}
    {% set types = dict(known) %}
    {% set spellings = dict(zip(highwater._match_names(known | list), known | list)) %}
    {% for layout in layouts %}
        {% for field in layout.fields %}
            {% set matched = highwater._match_name(field.name) %}
            {% set name = spellings.get(matched, field.name) %}
            {% do spellings.update({matched: name}) %}
            {% set earlier = types.get(name, '"NULL"') %}
            {% do types.update({name: highwater._file_type(earlier, field, layout)}) %}
        {% endfor %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}


{% macro _file_type(earlier, field, layout) %}
    {% if earlier in ['"NULL"', field.type] %} {{ return(field.type) }}
    {% elif field.type == '"NULL"' %} {{ return(earlier) }}
    {% endif %}

    {% set wider = highwater._wider(earlier, field.type) %}
    {% if wider %} {{ return(wider) }}
    {% elif field.is_text and earlier == "BIGINT" and field.type == "DOUBLE" %}
        {# JSON has only one kind of number. #}
        {{ return("DOUBLE") }}
    {% elif field.is_text %}
        {# Text is checked value by value, so it can be tried in the type that it had. #}
        {{ return(earlier) }}
    {% endif %}

    {% call highwater._refuse() %}
        the column {{ field.name }} is {{ field.type }} in {{ layout.paths[0] }} but {{ earlier }}
        in earlier files, and no type holds both exactly.
        Write the file again with that type, or declare one in `columns`.
    {% endcall %}
{% endmacro %}


{# The relation that the model sees. A folder gives a value where the file has none. #}
{% macro _file_rows(layouts, folders, column_types, folder_types) %}
    {% set types = dict(column_types) %}
    {% set names = highwater._match_names(column_types | list) %}
    {% for name, type in folder_types.items() if highwater._match_name(name) not in names %}
        {% do types.update({name: type}) %}
    {% endfor %}

    {% set no_file = {"relation": "(select '' as _file where false)", "fields": []} %}
    {% set selects = [] %}
    {% for layout in layouts or [no_file] %}
        {% do selects.append(highwater._layout_rows(layout, folders, types)) %}
    {% endfor %}
    {{ return(highwater._subquery(selects | join("\nunion all\n"))) }}
{% endmacro %}


{% macro _layout_rows(layout, folders, types) %}
    {% set in_file = highwater._fields_by_name(layout.fields) %}
    {% set in_path = highwater._fields_by_name(folders) %}
    {% set rows %}
        select
            {%- for name, type in types.items() %}
                {%- set matched = highwater._match_name(name) %}
                {%- set fields = in_file.get(matched, []) %}
                {%- if fields[1:] and not layout.is_sparse %}
                    {%- set twice = layout.paths[0] ~ " has the column " ~ name ~ " twice." %}
                    {%- do highwater._refuse(twice ~ " Remove or rename one.") %}
                {%- endif %}
                coalesce(
                    {%- if fields[1:] %}
                    {%- set keys = highwater._spelled(fields, " and ") %}
                    {%- set twice = "an object's " ~ keys ~ " differ, but name one column." %}
                    case when list_unique([{{ fields | map(attribute="sql") | join(", ") }}]) > 1
                        then {{ highwater._file_error(twice ~ " Rename one of those keys.") }}
                    end,
                    {%- endif %}
                    {%- for field in fields + in_path.get(matched, []) if type != '"NULL"' %}
                    {{ highwater._field_as(field, name, type) }},
                    {%- endfor %}
                    cast(null as {{ type }})
                ) as {{ highwater._quote(name) }},
            {%- endfor %}
            _file
        from {{ layout.relation | trim }}
    {% endset %}
    {{ return(rows) }}
{% endmacro %}


{% macro _fields_by_name(fields) %}
    {% set groups = {} %}
    {% for field in fields %}
        {% set name = highwater._match_name(field.name) %}
        {% do groups.update({name: groups.get(name, []) + [field]}) %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}


{% macro _field_as(field, name, type) %}
    {% if field.is_text %}
        {% set is_code = field.type == "VARCHAR" and not field.declared_type %}
        {{ highwater._strict_cast(field.sql, name, type, is_code) }}
    {% elif field.type in ['"NULL"', type] or highwater._wider(type, field.type) == type %}
        cast({{ field.sql }} as {{ type }})
    {% else %}
        {% set is_nested = highwater._kind(field.type) == "nested" %}
        {% set text = highwater._engine("text", field.sql, "nested" if is_nested else "other") %}
        {{ highwater._strict_cast(text, name, type) }}
    {% endif %}
{% endmacro %}
