{# A partial update marks the columns that it leaves alone. #}
{# The columns that can be marked, each with its `marker` and `is_marked`, the condition that it
   is. #}
{% macro _markers(shape, unchanged) %}
    {% set columns = highwater._without(shape.selected, shape.identity) %}
    {% set markable = [] %}
    {% if unchanged is mapping %}
        {% for name, marker in unchanged.items() %}
            {% set column = highwater._pick(columns, highwater._names(name), "`unchanged`")[0] %}
            {% do markable.append(dict(column, marker=marker, has_own_marker=true)) %}
        {% endfor %}
    {% else %}
        {% for column in columns if column.kind in ["text", "other", "nested", "binary"] %}
            {% do markable.append(dict(column, marker=unchanged)) %}
        {% endfor %}
    {% endif %}

    {% set markers = [] %}
    {% for column in markable %}
        {% do markers.append(dict(column, is_marked=highwater._is_marked(column))) %}
    {% endfor %}
    {{ return(markers) }}
{% endmacro %}


{% macro _is_marked(column) %}
    {% if not column.has_own_marker %}
        {{ return(highwater._holds_text(column, column.marker)) }}
    {% endif %}
    {% set type = "varchar" if column.kind == "text" else column.type %}
    {% set value %}cast({{ column.quoted }} as {{ type }}){% endset %}
    {% set mark %}cast({{ highwater._literal(column.marker) }} as {{ type }}){% endset %}
    (
        {{ highwater._comparable(value, column) }}
        is not distinct from {{ highwater._comparable(mark, column) }}
    )
{% endmacro %}


{# A marker comes as a string, as a list of one, as both key and value of a map, or as bytes.
   Debezium's also comes as a list of those bytes. #}
{% macro _holds_text(column, text) %}
    {% set value = highwater._engine("text", column.quoted, column.kind) %}
    {% set plain = highwater._literal(text) %}
    {% if column.kind == "text" %} coalesce({{ value }} = {{ plain }}, false)
    {% elif column.kind == "binary" %}
        {% set bytes = highwater._engine("text", highwater._engine("utf8", plain), "binary") %}
        coalesce({{ value }} = {{ bytes }}, false)
    {% else %}
        {% set string = tojson(text) %}
        {% set forms = [
            text,
            string,
            "[" ~ string ~ "]",
            "{" ~ string ~ ":" ~ string ~ "}",
            string ~ "=>" ~ string,
        ] %}
        {% if text == highwater._debezium_marker().text %}
            {% do forms.append(tojson(highwater._debezium_marker().bytes)) %}
        {% endif %}
        coalesce(
            replace({{ value }}, ' ', '') in (
                {%- for form in forms %}
                    {{ highwater._literal(form | replace(" ", "")) }}{{ "," if not loop.last }}
                {%- endfor %}
            ),
            false
        )
    {% endif %}
{% endmacro %}


{% macro _debezium_marker() %}
    {{ return({
        "text": "__debezium_unavailable_value",
        "bytes": [
            95, 95, 100, 101, 98, 101, 122, 105, 117, 109, 95, 117, 110, 97,
            118, 97, 105, 108, 97, 98, 108, 101, 95, 118, 97, 108, 117, 101,
        ],
    }) }}
{% endmacro %}
