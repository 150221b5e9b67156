{# A field for each `key=value` folder in the pattern or the paths. #}
{% macro _folder_fields(glob, paths) %}
    {% set values = {} %}
    {% for key in modules.re.findall('(?:^|(?<=/))(\\w+)=[^/]*(?=/)', glob) %}
        {% do values.update({key: []}) %}
    {% endfor %}
    {% for key, value in modules.re.findall('(?m)(?:^|(?<=/))(\\w+)=([^/\\n]*)(?=/)', paths | join('\n')) | unique(case_sensitive=true) %}
        {% do values.setdefault(key, []).extend([value] if value not in ['', '__HIVE_DEFAULT_PARTITION__'] else []) %}
    {% endfor %}

    {% set fields = [] %}
    {% for key, found in values.items() %}
        {% set text = found | join('/') ~ '/' %}
        {# Whatever looks like a date is held to be one: as text, 31-01-2024 would sort after 01-02-2024. #}
        {% set type = '"NULL"' if not found
            else 'DATE' if modules.re.fullmatch('(\\d{1,4}-\\d\\d?-\\d{1,4}/|\\d\\d?\\.\\d\\d?\\.\\d{4}/)+', text)
            else 'BIGINT' if modules.re.fullmatch('((0\\d?|[1-9]\\d{0,17})/)+', text)
            else 'VARCHAR' %}
        {% set value = "nullif(regexp_extract('/' || _file, '.*/" ~ key ~ "=([^/]*)/', 1), '')" %}
        {% do fields.append({'name': key, 'type': type, 'is_text': true, 'sql': 'url_decode(nullif(' ~ value ~ ", '__HIVE_DEFAULT_PARTITION__'))"}) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}
