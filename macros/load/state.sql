{# The one object that the steps share. It starts with the writer's spec, from load/arguments.sql
   and load/declare.sql. Every other field is listed here, under the step that sets it. #}
{% macro _load_state(spec, name, relation, unique_key, running=false) %}
    {% set load = namespace(spec, model=name, relation=highwater._relation_name(relation), started_at=highwater._now()) %}
    {% set load.merge_key = highwater._names(unique_key) %}
    {% set load.key_names = spec.get('key', load.merge_key) %}

    {# The frame #}
    {% set load.running = running %}        {# it stages, checks and writes; if not, it only composes a query #}
    {% set load.options = {} %}             {# the command line's flags and vars #}
    {% set load.trial = false %}            {# under --empty or --sample #}
    {% set load.target = none %}            {# the table to merge into, if there is one #}
    {% set load.replaced = none %}          {# the table that a full refresh is about to drop #}
    {% set load.steps, load.scratch = [], [] %}   {# CTEs so far, or statements that drop the scratch relations #}
    {% set load.unit_test, load.prelude = false, '' %}   {# the prelude has the unit test's fixtures #}
    {% set load.assumed = none %}           {# the model's columns, where its SELECT cannot be asked #}
    {% set load.probing, load.windows = false, [] %}     {# the window macros only report their arguments #}
    {% set load.verifying = false %}        {# since_watermark gives the rows at the next watermark #}

    {# 1. Window #}
    {% set load.last, load.definition = none, none %}    {# the log's latest row, and the settings to hold it to #}
    {% set load.mode, load.window_text = none, none %}   {# as logged and printed #}
    {% set load.whole, load.idle = false, false %}       {# it reads the whole source, or none of it #}
    {% set load.asked = false %}            {# the user asked for a whole read #}
    {% set load.infers_deletes = false %}   {# rows that the source lacks are gone #}
    {% set load.keeps_state = false %}      {# a whole read with is_incremental() left true #}
    {% set load.trusted = false %}          {# the table is as this model's last load left it #}
    {% set load.adopting, load.rekeyed = false, false %} {# the table has no log, or had another key #}
    {% set load.stamp, load.watermark, load.next_watermark = none, none, none %}
    {% set load.body, load.files = none, [] %}           {# the user's SELECT, and the files that it reads #}
    {% set load.shapeless = false %}        {# no file tells yet what the columns are #}
    {% set load.scope, load.totals = 'true', none %}     {# from checksums: the rows that may differ, and the source's totals #}

    {# 2. Check #}
    {% set load.offered, load.stored_columns = [], [] %} {# the SELECT's columns and the table's #}
    {% set load.table_columns, load.columns = [], [] %}  {# all that the table will have, and those less the bookkeeping #}
    {% set load.key, load.order, load.compared = [], [], [] %}   {# those that identify rows, order versions, and make a row differ #}
    {% set load.unfilled = [] %}            {# those that stored rows have yet to be given #}
    {% set load.flags_deletes, load.current = false, 'true' %}   {# it has _deleted_at; the condition for a row that is not past #}
    {% set load.key_count, load.has_repeats = 0, false %}

    {# 3. Diff. The rest of apply_changes's fields are in cdc/events.sql. #}
    {% set load.changes, load.ledger = none, none %}

    {# 4. Merge, 5. Log #}
    {% set load.altered, load.counts, load.notes = false, {}, [] %}
    {{ return(load) }}
{% endmacro %}
