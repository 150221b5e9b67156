{# The user's SELECT with the plan's window in it. The reading has:
     sql                 a query that runs on its own
     whole_sql           the same before it is narrowed to a derive model's scopes
     description, notes  for the load's line
     landings            what each call of changed_files found
     is_shapeless        no file tells yet what the columns are #}
{% macro _read_window(run, select, state, plan) %}
    {% set is_windowed = plan.reads != "everything" or plan.keeps_own_values %}
    {% set text = (is_windowed and select.windowed) or select.unfiltered %}
    {% if not is_windowed and run.table and not run.is_unit_test %}
        {% do highwater._check_unfiltered(text) %}
    {% endif %}

    {% set windows = [] %}
    {% for call in highwater._marked_calls(text) %}
        {% if call.window == "files" %}
            {% do windows.append(highwater._files_window(run, plan, call)) %}
        {% else %} {% do windows.append(highwater._watermark_window(run, state, plan, call)) %}
        {% endif %}
    {% endfor %}

    {% set whole_sql = highwater._runnable(select, text, windows | map(attribute="sql") | list) %}
    {% set sql = highwater._scoped(whole_sql, plan.scopes) if plan.scopes else whole_sql %}
    {# A sample is no snapshot: the next run would take the rest of the source for new. #}
    {% if plan.reads == "nothing" or run.is_empty or (run.is_trial and plan.snapshot) %}
        {% set sql %}
            select * from {{ highwater._subquery(sql) }} as model_rows where false
        {% endset %}
    {% endif %}

    {{ return({
        "sql": sql | trim,
        "whole_sql": whole_sql,
        "description": highwater._describe_reading(plan, windows),
        "notes": windows | map(attribute="note") | select | list,
        "landings": windows | map(attribute="landing") | select | list,
        "is_shapeless": windows | selectattr("is_shapeless") | list | length > 0,
    }) }}
{% endmacro %}


{% macro _describe_reading(plan, windows) %}
    {% set descriptions = windows | map(attribute="description") | select | unique | list %}
    {% if plan.reason %} {{ return("whole source, " ~ plan.reason) }}
    {% elif plan.snapshot %} {{ return("snapshot as of " ~ plan.snapshot.time) }}
    {% elif plan.scopes %} {{ return(plan.scopes | map(attribute="description") | join("; ")) }}
    {% elif plan.scopes == [] %} {{ return("no input changed") }}
    {% elif plan.reads == "nothing" %} {{ return("no reload due") }}
    {% elif descriptions %} {{ return(descriptions | join("; ")) }}
    {% endif %}
    {{ return("whole source" if plan.reads == "everything" else "no watermark") }}
{% endmacro %}


{% macro _check_unfiltered(text) %}
    {% if highwater._reads_itself(text) %}
        {% call highwater._refuse() %}
            this run must read the whole source, but the SELECT still reads the model's own table,
            so rows that it filters out would pass for deleted.
            Put that part in the branch under is_incremental().
        {% endcall %}
    {% endif %}
{% endmacro %}
