{# Whether the batch's `rows` are to take the place of all the stored ones. Where the changes lie
   all over a large derive table, matching its rows one by one costs several times a rebuild.
   `comparison` is what buckets.sql found, or none. #}
{% macro _replaces_table(load, rows, comparison) %}
    {% set spec, shape = load.spec, load.shape %}
    {% if not (spec.reads == "changes" and load.state.is_large) %} {{ return(false) }}
    {% elif not (shape.unfilled or (comparison and comparison.is_scattered)) %} {{ return(false) }}
    {% elif not highwater._engine_has("slow_updates") %}
        {# Only an engine that would delete and insert the changed rows anyway gains by it. #}
        {{ return(false) }}
    {% elif spec.frozen or "frozen" in load.state.logged %} {{ return(false) }}
    {% elif shape.compared != shape.table_columns %}
        {# Ignored columns and dropped ones have stored values to keep, as frozen rows do. #}
        {{ return(false) }}
    {% endif %}
    {{ return(not highwater._can_test_follows(load) or highwater._has_no_strays(load, rows)) }}
{% endmacro %}
