{# The one object that the steps share. It starts with the writer's spec, from load/arguments.sql and
   load/declare.sql. These are its other fields, by the step that sets them. Unset ones are false.

   The frame
     model, relation             names, as logged
     merge_key, key_names        dbt's unique_key, and the writer's key
     running                     it stages, checks and writes; if not, it only composes a query
     options, trial              the command line's flags and vars; under --empty or --sample
     target, replaced            the table to merge into, or the one that a full refresh will drop
     steps, scratch              the CTEs so far, or the statements that drop the scratch relations
     unit_test, prelude          the prelude has the unit test's fixtures
     assumed                     the model's columns, where its SELECT cannot be asked
     probing, windows            the window macros only report their arguments
     verifying                   since_watermark gives the rows at the next watermark
   1. Window
     last, definition            the log's latest row, and the settings to hold it to
     mode, window_text           as logged and printed
     whole, idle                 it reads the whole source, or none of it
     asked                       the user asked for a whole read
     infers_deletes              rows that the source lacks are gone
     keeps_state                 a whole read with is_incremental() left true
     trusted                     the table is as this model's last load left it
     adopting, rekeyed           the table has no log, or had another key
     stamp, watermark, next_watermark
     wide_window                 a condition for the stored rows in the window, if they are many
     body, files                 the user's SELECT, and the files that it reads
     shapeless                   no file tells yet what the columns are
     scope, totals               from checksums: the rows that may differ, and the source's totals
   2. Check
     offered, stored_columns     the SELECT's columns and the table's
     table_columns, columns      all that the table will have, and those less the bookkeeping
     key, order, compared        those that identify a row, order its versions, and make it differ
     unfilled                    those that stored rows have yet to be given
     flags_deletes, current      it has _deleted_at; the condition for a row that is not past
     key_count, has_repeats      of the batch
   3. Diff, 4. Merge and 5. Log
     changes, counts, notes      the staged changes, and what to log and print
     ledger, ledger_entries      for apply_changes, whose other fields are in cdc/events.sql
     altered                     the table's columns were changed #}
{% macro _load_state(spec, name, relation, unique_key, running=false) %}
    {% set merge_key = highwater._names(unique_key) %}
    {{ return(namespace(
        spec,
        model=name, relation=highwater._relation_name(relation), started_at=highwater._now(),
        merge_key=merge_key, key_names=spec.get('key', merge_key), running=running,
        options={}, target=none, replaced=none, steps=[], scratch=[], prelude='', windows=[],
        last=none, stamp=none, watermark=none, next_watermark=none, files=[], scope='true',
        stored_columns=[], columns=[], counts={}, notes=[]
    )) }}
{% endmacro %}
