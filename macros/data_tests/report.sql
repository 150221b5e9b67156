{# Up to five keys of each status, each with that status's `total`. #}
{% macro _sample_differences(workspace, shape, differences) %}
    {% set first = shape.key[0].quoted if shape.key else "_status" %}
    {% set query %}
        select
            {% if shape.key %} {{ highwater._readable_list(shape.key) }}, {% endif %}
            _status as status,
            _hw_total as total
        from (
            select
                *,
                count(*) over (partition by _status) as _hw_total,
                row_number() over (partition by _status order by {{ first }}) as _hw_place
            from {{ differences }}
        ) as numbered
        where _hw_place <= 5
        order by _hw_place
    {% endset %}
    {{ return(highwater._query(highwater._with_steps(workspace, query))) }}
{% endmacro %}


{# Prints what differs, and returns the counts in words. #}
{% macro _print_differences(workspace, comparison, samples, expected, stored) %}
    {% set shape = comparison.shape %}
    {% set lines = ["highwater: " ~ comparison.name ~ " differs from its source."] %}
    {% set labels = [] %}
    {% for status in ["missing", "different", "doubled", "deleted"] %}
        {% set found = samples | selectattr("status", "eq", status) | list %}
        {% if found %}
            {% set label %}
                {{ highwater._thousands(found[0].total) }} {{ status }}
                {% if status == "deleted" %}
                    at the source
                {% elif status == "different" %}
                    in {{ highwater._differing_columns(workspace, shape, expected, stored) }}
                {% endif %}
            {% endset %}
            {% set keys = highwater._show_rows(found, shape.key, found[0].total > found | length) %}
            {% do labels.append(highwater._one_line(label)) %}
            {% do lines.append(labels[-1] ~ (": " ~ keys if shape.key else "")) %}
        {% endif %}
    {% endfor %}

    {% set spec = none if comparison.is_stock else comparison.spec %}
    {% set repair = highwater._repair_command(comparison.name, spec, comparison.last) %}
    {% do log((lines + ["To repair it: " ~ repair]) | join("\n  "), info=true) %}
    {{ return(labels | join("; ")) }}
{% endmacro %}


{% macro _differing_columns(workspace, shape, expected, stored) %}
    {% set query %}
        select
            {%- for column in shape.compared %}
            bool_or({{ highwater._differ([column], "expected", "stored") }})
                as differs_{{ loop.index }}{{ "," if not loop.last }}
            {%- endfor %}
        from {{ expected }} as expected
        join {{ stored }} as stored on {{ highwater._alike(shape.key, "stored", "expected") }}
    {% endset %}
    {% set verdicts = highwater._query(highwater._with_steps(workspace, query))[0] %}
    {{ return(highwater._spelled(highwater._flagged(shape.compared, verdicts, "differs_"))) }}
{% endmacro %}
