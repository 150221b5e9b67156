{# People write 1.204,50 and 31.01.2024. Each file's values in a column are read in the one way that
   suits them all, and respelled for strict_cast.sql. If two ways do, an argument must say. #}
{# The layout with its fields respelled, after one pass over its files. `declared` has the types. #}
{% macro _respelled(layout, declared, call) %}
    {% set null_values = highwater._text_list(call.null_values) %}
    {% set fields = [] %}
    {% for field in layout.fields %}
        {% set type = declared.get(highwater._match_name(field.name), none) %}
        {% set kind = highwater._kind(type) if type else none %}
        {% set or_null %}
            if(trim({{ field.sql }}) in {{ null_values }}, null, {{ field.sql }})
        {% endset %}
        {% do fields.append(dict(
            field,
            sql=or_null if call.null_values else field.sql,
            kind=kind,
            declared_type=type,
            is_number=layout.csv and kind in ["integer", "decimal", "float"],
            is_date=kind in ["date", "timestamp", "timestamptz"],
            id=loop.index
        )) %}
    {% endfor %}

    {% set files = highwater._inspect_files(layout, fields) %}
    {% if layout.csv %} {% do highwater._check_records(layout.csv, files) %} {% endif %}

    {% set respelled = [] %}
    {% for field in fields %}
        {% if field.is_number %}
            {% set sql = highwater._respelled_number(field, fields, files, layout.csv, call) %}
        {% elif field.is_date %} {% set sql = highwater._respelled_date(field, files, call) %}
        {% else %} {% set sql = field.sql %}
        {% endif %}
        {% do respelled.append(dict(field, sql=sql)) %}
    {% endfor %}
    {{ return(dict(layout, fields=respelled)) }}
{% endmacro %}


{# For each file and each number or date field: whether some value can be read only in the `first`
   way or only in the `second`, one that reads differently in each, and whether any is not plain. #}
{% macro _inspect_files(layout, fields) %}
    {% set numbers = fields | selectattr("is_number") | list %}
    {% set inspected = numbers + fields | selectattr("is_date") | list %}
    {% set is_row = "_is_row" if layout.csv else "true" %}
    {% if not (inspected or layout.csv) %} {{ return([]) }} {% endif %}
    {% set query %}
        select
            {%- if layout.csv %}
            {{ highwater._record_measures(layout.csv) }},
            {%- endif %}
            {%- for field in inspected %}
                {%- set value = "_value_" ~ field.id %}
                {%- set tests = highwater._number_tests(value) if field.is_number
                    else highwater._date_tests(value) %}
                bool_or({{ tests.first }} and not {{ tests.second }}) as first_{{ field.id }},
                bool_or({{ tests.second }} and not {{ tests.first }}) as second_{{ field.id }},
                min({{ value }})
                    filter ({{ tests.first }} and {{ tests.second }} and {{ tests.matters }})
                    as either_{{ field.id }},
                bool_or(not {{ tests.is_plain }}) as is_spelled_{{ field.id }},
            {%- endfor %}
            _file as path
        from (
            select
                {%- for field in inspected %}
                if({{ is_row }}, nullif(trim({{ field.sql }}), ''), null) as _value_{{ field.id }},
                {%- endfor %}
                *
            from {{ layout.csv.records if layout.csv else layout.relation }}
        )
        group by _file
        order by _file
    {% endset %}
    {{ return(highwater._query(query)) }}
{% endmacro %}
