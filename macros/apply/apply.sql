{# Makes the load's writes, and returns a query for the rows that are left to dbt's own merge.

   In a transaction, highwater alters the table and removes rows, and dbt merges the rest. Without
   one, a failure between those steps would lose rows, so highwater makes all of the table's writes
   at once and leaves dbt none. So it does where a key may be NULL, which dbt's merge cannot match.
   The tables beside it come before those writes, and the log after. Each write is safe to repeat,
   so the next run finishes whatever this one leaves half done. #}
{% macro _apply(load, changes, staged) %}
    {% set run, shape = load.run, load.shape %}
    {% set rows = highwater._rows_to_write(load, staged.rows) %}
    {% set alters = highwater._alter_statements(run.table, shape.table_columns) if run.table %}
    {% set narrowing = highwater._narrowing_to_replaced(load, staged) %}
    {% do highwater._mark_unfinished(load, staged.counts) %}
    {% if changes.ledger %} {% do highwater._write_ledger(run, changes.ledger) %} {% endif %}
    {% do highwater._write_record(load, changes, staged, narrowing) %}
    {% do highwater._write_absent_keys(load, staged) %}
    {% if not run.table %} {{ return(rows) }} {% endif %}

    {% set writes = highwater._writes(load, changes, staged, narrowing) %}
    {% if run.has_transaction and not shape.matches_nulls %}
        {% do highwater._run_together(alters + highwater._delete_statements(writes), true) %}
        {{ return(rows) }}
    {% endif %}

    {% set has_changes = writes.removes or writes.updated or staged.counts.inserted %}
    {% set statements = highwater._engine("write_statements", writes) if has_changes else [] %}
    {% do highwater._run_together(alters + statements, run.has_transaction) %}
    {{ return(highwater._no_rows(run)) }}
{% endmacro %}


{# Rows that commit without their log row leave the log telling of older SQL, files or inputs. If
   those were then put back, nothing would seem to have changed. So an empty table stands beside the
   model's until the log is written. #}
{% macro _mark_unfinished(load, counts) %}
    {% set run, spec, survey = load.run, load.spec, load.survey %}
    {% set is_atomic = run.has_transaction and this.database == target.database %}
    {% set can_be_put_back = survey.may_be_edited
        or load.select.reads_files
        or not load.state.is_trusted
        or (spec.reads == "changes" and not survey.is_guarded) %}
    {% if is_atomic or spec.keeps_versions or not load.state.last %} {{ return(none) }} {% endif %}

    {% if can_be_put_back and (counts.inserted or counts.updated or counts.deleted) %}
        {% set marker = highwater._table_beside(this, "unfinished") %}
        {% do highwater._run("create table if not exists " ~ marker ~ " (nothing integer)") %}
        {% do highwater._note_created(marker) %}
    {% endif %}
{% endmacro %}


{# A condition that holds for each `stored` row that a change replaces. #}
{% macro _narrowing_to_replaced(load, staged) %}
    {% set replacing = "(select * from " ~ staged.rows ~ " where _hw_action <> 'insert')" %}
    {% set count = staged.counts.updated + staged.counts.deleted %}
    {{ return(highwater._narrowing(load, replacing, count)) }}
{% endmacro %}


{# A table that has never seen a row of its source gets only its key, which dbt's merge names. #}
{% macro _no_rows(run) %}
    {% if run.table %} select * from {{ run.table }} where false
    {% else %}
        select
            {%- for name in highwater._names(run.unique_key) %}
                cast(null as integer) as {{ highwater._quote(name) }}{{ "," if not loop.last }}
            {%- endfor %}
        where false
    {% endif %}
{% endmacro %}
