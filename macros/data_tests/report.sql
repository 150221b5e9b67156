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


{% macro _print_differences(workspace, comparison, samples, expected, stored) %}
    {% set shape = comparison.shape %}
    {% set lines = ["highwater: " ~ comparison.name ~ " differs from its source."] %}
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
            {% do lines.append(highwater._one_line(label) ~ (": " ~ keys if shape.key else "")) %}
        {% endif %}
    {% endfor %}
    {% do lines.append("To repair it: " ~ highwater._repair_command(comparison)) %}
    {% do log(lines | join("\n  "), info=true) %}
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


{% macro _repair_command(comparison) %}
    {% set spec, last = comparison.spec, comparison.last %}
    {% set run = "dbt run --select " ~ comparison.name %}
    {% set reconcile = highwater._reconcile_command(comparison.name) %}
    {% set is_filtered = not last or highwater._was_filtered(last) %}
    {% if comparison.is_stock or spec.reads == "periodically" %}
        {{ return(run ~ " --full-refresh") }}
    {% elif spec.reads == "changes" %}
        {{ return(run ~ ", and if it still differs: " ~ run ~ " --full-refresh") }}
    {% elif spec.reads == "snapshots" or highwater._is_hash_diff(spec, is_filtered) %}
        {{ return(run) }}
    {% elif spec.is_rebuildable %} {{ return(reconcile ~ ", or: " ~ run ~ " --full-refresh") }}
    {% endif %}
    {{ return(reconcile) }}
{% endmacro %}
