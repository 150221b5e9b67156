{# The one judgement of a table that `status`, the report and the `healthy` test all use:
     verdict  "failing", "stale", "differing" or "fine"; the first of them that holds
     reason   a sentence, or none if there is nothing to say
     command  what to run about it, or none
   `table` is one of _known_tables. #}
{% macro _verdict(table, now) %}
    {% if not table.node %}
        {% set reason = "The project has no highwater model for this table, so it is not judged." %}
        {{ return({"verdict": "fine", "reason": reason, "command": none}) }}
    {% endif %}

    {% set run = highwater._run_command(table.model) %}
    {% if table.last and table.last.writer == "delta_load" %}
        {% set run = "dbt run-operation highwater.delta_load --args '{table: " ~ table.model
            ~ ", paths: [...]}'" ~ highwater._target_flag() %}
    {% endif %}

    {% set failure = highwater._failure_reason(table) %}
    {% set staleness = highwater._staleness_reason(table, now) %}
    {% set difference = highwater._difference_reason(table) %}
    {% if failure %} {{ return({"verdict": "failing", "reason": failure, "command": run}) }}
    {% elif staleness %}
        {% set flag = " --full-refresh" if table.spec.reads == "periodically" else "" %}
        {{ return({"verdict": "stale", "reason": staleness, "command": run ~ flag}) }}
    {% elif difference %}
        {% set repair = highwater._repair_command(table.model, table.spec, table.last) %}
        {{ return({"verdict": "differing", "reason": difference, "command": repair}) }}
    {% endif %}
    {{ return({"verdict": "fine", "reason": none, "command": none}) }}
{% endmacro %}


{% macro _failure_reason(table) %}
    {% set loaded_at = table.last.started_at if table.last else "" %}
    {% for event in table.events if event.test is none and event.recorded_at > loaded_at %}
        {% set reason %}
            Its last run {{ "was refused" if event.outcome == "refused" else "failed" }}
            at {{ event.recorded_at[:19] }} UTC
            {%- if event.detail %}: {{ event.detail }}
            {%- else %}. The error is in dbt's output, for the invocation {{ event.invocation_id }}.
            {%- endif %}
        {% endset %}
        {{ return(highwater._one_line(reason)) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _staleness_reason(table, now) %}
    {% if not table.last %} {{ return("It has never loaded.") }} {% endif %}
    {% set relation = highwater._node_table(table.node) %}
    {% set had_rows = table.last.target_rows or table.last.target_mark %}
    {% if not highwater._exists(relation)
        or (had_rows and not highwater._has_rows("select 1 from " ~ relation)) %}
        {{ return("Its table has been dropped or emptied since its last load.") }}
    {% endif %}

    {# By default a daily job may miss one run. #}
    {% set two_days = 2 * 86400 %}
    {% if table.max_age is not none %} {% set limit = table.max_age %}
    {% elif table.spec.reads != "periodically" %} {% set limit = two_days %}
    {% elif table.spec.period is none %} {{ return(none) }}
    {% else %} {% set limit = table.spec.period + two_days %}
    {% endif %}

    {% set age = highwater._seconds_between(highwater._data_time(table), now) %}
    {% if age <= limit %} {{ return(none) }} {% endif %}
    {% set reason %}
        Its data is {{ highwater._rough_period(age) }} old, and the limit is
        {{ highwater._exact_period(limit) }}
        {{- "." if table.max_age is not none else ", as it has no `healthy` test to set one." }}
    {% endset %}
    {{ return(highwater._one_line(reason)) }}
{% endmacro %}


{# When the table last read its source. Between reloads, a `reload` model's runs read nothing. #}
{% macro _data_time(table) %}
    {% set is_reload = table.spec and table.spec.reads == "periodically" %}
    {{ return(table.last.reconciled_at if is_reload else table.last.refreshed_at) }}
{% endmacro %}


{# A finding stands until its test passes, or a load has read the whole source again. #}
{% macro _difference_reason(table) %}
    {% if not table.last %} {{ return(none) }} {% endif %}

    {% set always_reads_all = table.spec.reads == "snapshots" %}
    {% set read_at = table.last.started_at if always_reads_all else table.last.reconciled_at %}
    {% for event in table.events if event.outcome == "differs" and event.recorded_at > read_at %}
        {% set reason %}
            At {{ event.recorded_at[:19] }} UTC, matches_source found {{ event.detail }}.
        {% endset %}
        {{ return(highwater._one_line(reason)) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
