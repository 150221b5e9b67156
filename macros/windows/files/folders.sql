{# A field for each `key=value` folder in the pattern or the paths. #}
{% macro _folder_fields(call, paths, declared) %}
    {% set found = {} %}
    {% for key, value in highwater._folders_in([call.glob]) %}
        {% do found.update({key: []}) %}
    {% endfor %}
    {% for key, value in highwater._folders_in(paths) %}
        {% do found.update({key: found.get(key, [])}) %}
        {% if value not in ["", "__HIVE_DEFAULT_PARTITION__"] %}
            {% do found[key].append(value) %}
        {% endif %}
    {% endfor %}

    {# What looks like a date is held to be one: as text, 31-01-2024 sorts after 01-02-2024. #}
    {% set dates = "(?:(?:\\d{1,4}-\\d\\d?-\\d{1,4}|\\d\\d?\\.\\d\\d?\\.\\d{4})/)+" %}
    {% set integers = "(?:(?:0\\d?|[1-9]\\d{0,17})/)+" %}
    {% set path = "'/' || " ~ highwater._with_slashes("_file") %}
    {% set fields = [] %}
    {% for key, folder_values in found.items() %}
        {% set value %}
            url_decode(nullif(
                nullif(regexp_extract({{ path }}, '.*/{{ key }}=([^/]*)/', 1), ''),
                '__HIVE_DEFAULT_PARTITION__'
            ))
        {% endset %}
        {% set text = folder_values | join("/") ~ "/" %}
        {% if not folder_values %} {% set type = '"NULL"' %}
        {% elif highwater._fits(dates, text) %}
            {% set type, value = "DATE", highwater._parsed_date(value, call.date_format) %}
        {% else %} {% set type = "BIGINT" if highwater._fits(integers, text) else "VARCHAR" %}
        {% endif %}
        {% set field = {"name": key, "type": type, "is_text": true, "sql": value | trim} %}
        {% do fields.append(dict(field, declared_type=declared.get(highwater._match_name(key)))) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}


{# The key and value of each distinct such folder. #}
{% macro _folders_in(paths) %}
    {% set text = "/" ~ paths | join("\n/") | replace("\\", "/") %}
    {% set folders = [] %}
    {% set found = modules.re.findall("/\\w+=[^/\\n]*(?=/)", text) %}
    {% for folder in found | unique(case_sensitive=true) %}
        {% do folders.append(folder[1:].split("=", 1)) %}
    {% endfor %}
    {{ return(folders) }}
{% endmacro %}


{# SQL for the part of `_file` below the pattern's fixed folders. DuckDB expands `~` and drops
   doubled slashes, so they are searched for. If they are not found, it is the file's name. #}
{% macro _own_path(glob) %}
    {% set fixed = modules.re.search("^([^*?\\[]*[/\\\\])?", glob).group(0) %}
    {% set folders = highwater._literal(modules.re.sub("(?:^~|^file:)?[/\\\\]+", "/", fixed)) %}
    {% set path = "regexp_replace(_file, '[/\\\\]+', '/', 'g')" %}
    if(
        contains({{ path }}, {{ folders }}),
        substr({{ path }}, instr({{ path }}, {{ folders }}) + length({{ folders }})),
        parse_filename(_file)
    )
{% endmacro %}


{# SQL for the date in `_file`. #}
{% macro _path_date(call) %}
    {% set own_path = highwater._own_path(call.glob) | trim %}
    {% set year_last = "(?:^|\\D)(\\d\\d?[-_.]\\d\\d?[-_.]\\d{4})\\D" %}
    {% set spaced = "\\d{4}([-_.]|/month=)\\d\\d?([-_.]|/day=)\\d\\d?" %}
    {% set compact = "(?:^|\\D)((?:19|20)\\d{6})(?:\\d{4}|\\d{6})?\\D" %}
    coalesce(
        {%- for format in call.date_format if call.date_column %}
            try_strptime(
                regexp_extract({{ own_path }}, '{{ year_last }}', 1),
                {{ highwater._literal(format) }}
            )::date,
        {%- endfor %}
        try_cast(
            regexp_replace(
                regexp_extract({{ own_path }}, '{{ spaced }}'), '[_.]|/\w+=', '-', 'g'
            ) as date
        ),
        try_strptime(regexp_extract({{ own_path }}, '{{ compact }}', 1), '%Y%m%d')::date
    )
{% endmacro %}
