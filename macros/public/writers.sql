{# Each writer turns its arguments into a spec (plan/spec.sql), and renders its SELECTs
   (dbt/both_selects.sql). Arguments are checked once, while dbt parses the project. #}
{% macro upsert(deletes=none, version=none, reconcile_every="7 days", ignore=none) -%}
    {%- if not execute -%}
        {%- do highwater._refuse_any([
            highwater._call_problem("upsert", caller is defined, kwargs),
            highwater._deletes_problem(deletes),
            highwater._period_problem("reconcile_every", reconcile_every),
            highwater._columns_problem("version", version),
            highwater._columns_problem("ignore", ignore),
        ]) -%}
    {%- endif -%}
    {%- set spec = highwater._spec({
        "writer": "upsert",
        "changes_macro": "_upsert_changes",
        "deletes": deletes,
        "order": highwater._names(version),
        "ignore": highwater._names(ignore),
        "period": highwater._period(reconcile_every),
        "is_rebuildable": deletes == "hard",
    }) -%}

    {%- set rendering = highwater._begin_model() -%}
    {%- set windowed = caller() -%}
    {%- do highwater._begin_unfiltered_select(rendering) -%}
    {{ highwater._model_sql(spec, highwater._end_selects(rendering, windowed, caller())) }}
{%- endmacro %}


{% macro apply_changes(
    operation=none,
    sequence=none,
    deletes=none,
    unchanged=none,
    old_key=none,
    reconcile_every="7 days",
    ignore=none
) -%}
    {%- if not execute -%}
        {%- do highwater._refuse_any([
            highwater._call_problem("apply_changes", caller is defined, kwargs),
            highwater._deletes_problem(deletes),
            highwater._period_problem("reconcile_every", reconcile_every),
            highwater._operation_problem(operation),
            highwater._columns_problem("sequence", sequence, is_required=true),
            highwater._columns_problem("old_key", old_key),
            highwater._columns_problem("ignore", ignore),
            highwater._unchanged_problem(unchanged),
        ]) -%}
    {%- endif -%}
    {%- set spec = highwater._spec({
        "writer": "apply_changes",
        "changes_macro": "_feed_changes",
        "deletes": deletes,
        "operation": highwater._names(operation),
        "order": highwater._names(sequence),
        "order_argument": "sequence",
        "old_key": highwater._names(old_key),
        "unchanged": unchanged,
        "ignore": highwater._names(ignore),
        "period": highwater._period(reconcile_every),
        "mirrors": false,
    }) -%}

    {%- set rendering = highwater._begin_model() -%}
    {%- set windowed = caller() -%}
    {%- do highwater._begin_unfiltered_select(rendering) -%}
    {{ highwater._model_sql(spec, highwater._end_selects(rendering, windowed, caller())) }}
{%- endmacro %}


{% macro history(key=none, ignore=none) -%}
    {%- if not execute -%}
        {%- do highwater._refuse_any([
            highwater._call_problem("history", caller is defined, kwargs),
            highwater._columns_problem("key", key),
            highwater._columns_problem("ignore", ignore),
        ]) -%}
    {%- endif -%}
    {%- set spec = highwater._spec({
        "writer": "history",
        "changes_macro": "_history_changes",
        "deletes": "keep",
        "key": highwater._names(key),
        "ignore": highwater._names(ignore),
        "reads": "snapshots",
        "keeps_versions": true,
    }) -%}

    {%- set rendering = highwater._begin_model() -%}
    {%- set windowed = caller() -%}
    {%- do highwater._begin_unfiltered_select(rendering) -%}
    {{ highwater._model_sql(spec, highwater._end_selects(rendering, windowed, caller())) }}
{%- endmacro %}


{% macro reload(every="7 days", ignore=none) -%}
    {%- if not execute -%}
        {%- do highwater._refuse_any([
            highwater._call_problem("reload", caller is defined, kwargs),
            highwater._period_problem("every", every),
            highwater._columns_problem("ignore", ignore),
        ]) -%}
    {%- endif -%}
    {%- set spec = highwater._spec({
        "writer": "reload",
        "changes_macro": "_reload_changes",
        "ignore": highwater._names(ignore),
        "period": highwater._period(every),
        "reads": "periodically",
        "mirrors": false,
        "is_rebuildable": true,
    }) -%}

    {%- set rendering = highwater._begin_model() -%}
    {%- set windowed = caller() -%}
    {%- do highwater._begin_unfiltered_select(rendering) -%}
    {{ highwater._model_sql(spec, highwater._end_selects(rendering, windowed, caller())) }}
{%- endmacro %}


{% macro derive(follows=[], deletes=none, reconcile_every="7 days", ignore=none, frozen=none) -%}
    {%- set follows = [follows] if follows is mapping else follows -%}
    {%- if not execute -%}
        {%- do highwater._refuse_any([
            highwater._call_problem("derive", caller is defined, kwargs),
            highwater._derive_problem(follows, deletes, frozen),
            highwater._period_problem("reconcile_every", reconcile_every),
            highwater._columns_problem("ignore", ignore),
        ]) -%}
    {%- endif -%}
    {#- Rows that are not frozen are deleted as for 'hard'. -#}
    {%- set spec = highwater._spec({
        "writer": "derive",
        "changes_macro": "_derive_changes",
        "follows": follows,
        "ignore": highwater._names(ignore),
        "period": highwater._period(reconcile_every),
        "reads": "changes",
        "matches_nulls": true,
        "frozen": frozen,
        "is_rebuildable": deletes != "keep",
    }) -%}

    {#- It has only the unfiltered SELECT, so a stock model's own filter is left out. -#}
    {%- set rendering = highwater._begin_model() -%}
    {%- do highwater._begin_unfiltered_select(rendering) -%}
    {%- set sql = caller() -%}
    {{ highwater._model_sql(spec, highwater._end_selects(rendering, sql, sql)) }}
{%- endmacro %}
