{# The query that dbt runs for matches_source. What it finds is kept for the health log. #}
{% macro _matches_source_sql(table, source, live) %}
    {% set no_differences = "\nselect cast(null as varchar) as _status where false" %}
    {% if not execute or highwater._is_trial() %} {{ return(no_differences) }}
    {% elif not highwater._command_tests() %}
        {{ return(highwater._outline_of_comparison(table, source)) }}
    {% endif %}

    {% set comparison = highwater._comparison(table, source) %}
    {% set last = comparison.last %}
    {% if comparison.spec.reads == "periodically" and last and last.mode == "incremental" %}
        {% set note = comparison.name ~ " was not reloaded by its last run,"
            ~ " so it is not compared." %}
        {% do log("highwater: " ~ note, info=true) %}
        {{ return(highwater._as_comment(note) ~ no_differences) }}
    {% endif %}

    {% set differences = highwater._differences(comparison, live) %}
    {% if not comparison.is_stock %}
        {% do highwater._hand_over("finding", {
            "recorded_at": highwater._now(),
            "outcome": "differs" if differences else "matches",
            "detail": differences.summary if differences else none,
        }) %}
    {% endif %}
    {% if differences %} {{ return(differences.sql) }} {% endif %}

    {% set note %}
        highwater compared {{ table }} with {{ source }} by checksums of the columns
        {{ highwater._spelled(comparison.shape.compared) }}. It found no difference to list.
    {% endset %}
    {{ return(highwater._as_comment(highwater._one_line(note)) ~ no_differences) }}
{% endmacro %}


{# For `dbt compile` and the docs, where the tables may not exist to tell their columns. #}
{% macro _outline_of_comparison(table, source) %}
    {% set outline %}
        -- When this test runs, highwater compares the two tables on the columns that both have:
        -- first by checksums, and then key by key where those differ. It lists each key as missing,
        -- different, doubled or deleted. For tables with the same columns, it finds what this does.
        select 'missing or different' as _status, *
        from (select * from {{ source }} except select * from {{ table }}) as only_in_source
        union all
        select 'different or deleted' as _status, *
        from (select * from {{ table }} except select * from {{ source }}) as only_in_table
    {% endset %}
    {{ return(outline) }}
{% endmacro %}
