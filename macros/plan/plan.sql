{# Decides how much a load reads. It only looks at its arguments. The plan has:
     mode              as it is logged
     reads             "everything", "window", "range" (a backfill) or "nothing"
     reason            why it reads everything though that was neither asked for nor due, or none
     is_asked          the user asked for everything to be read
     infers_deletes    a stored row that the source lacks is gone
     is_trusted        the table is as this model's last load left it
     keeps_own_values  everything is read, but through the incremental branch of the SELECT
     snapshot          for history: its `time`, and the `latest` one before it
     scopes            for derive: the output rows to read, if not all; see inputs/derive/scopes.sql
     notes             for the load's line
   `setback` is a reason to read everything that was found too late for the survey. #}
{% macro _plan(run, spec, select, state, survey, setback) %}
    {% set plan = {
        "mode": "incremental",
        "reads": "window",
        "reason": none,
        "is_asked": run.options.full_refresh or run.options.reconcile,
        "infers_deletes": false,
        "is_trusted": state.is_trusted,
        "keeps_own_values": false,
        "snapshot": none,
        "scopes": none,
        "notes": [],
    } %}
    {% if spec.reads == "snapshots" %}
        {# A snapshot that is not the newest is a replay: it may only repeat what history holds. #}
        {% set time, latest = run.options.as_of or run.invoked_at, state.latest_snapshot %}
        {% set is_replay = latest is not none and time <= latest %}
        {% do plan.update({"snapshot": {"time": time, "latest": latest, "is_replay": is_replay}}) %}
    {% endif %}

    {% set due = highwater._next_reconcile(spec, state.last) %}
    {% if run.replaced %} {{ return(dict(plan, mode="full_refresh", reads="everything")) }}
    {% elif state.is_new %} {{ return(dict(plan, mode="initial", reads="everything")) }}
    {% elif plan.snapshot %}
        {% set mode = "full_refresh" if run.options.full_refresh else "incremental" %}
        {{ return(dict(plan, mode=mode, reads="everything")) }}
    {% elif plan.is_asked or setback or state.doubt %}
        {% set reason = setback or state.doubt %}
        {{ return(highwater._plan_reconcile(plan, run, spec, select, state, reason)) }}
    {% elif survey.reason and not highwater._is_hash_diff(spec, select.is_filtered) %}
        {% set reconcile = highwater._plan_reconcile(plan, run, spec, select, state, none) %}
        {{ return(dict(reconcile, reason=survey.reason)) }}
    {% elif highwater._suits_backfill(run.options.backfill, select, state.stamp) %}
        {{ return(dict(plan, mode="backfill", reads="range")) }}
    {% elif highwater._is_hash_diff(spec, select.is_filtered) %}
        {% set deletes = not state.is_adopted %}
        {{ return(dict(plan, mode="reconcile", reads="everything", infers_deletes=deletes)) }}
    {% elif due is not none and due <= run.started_at %}
        {{ return(highwater._plan_reconcile(plan, run, spec, select, state, none)) }}
    {% elif spec.reads == "periodically" %} {{ return(dict(plan, reads="nothing")) }}
    {% elif spec.reads == "changes" %} {{ return(highwater._plan_scopes(plan, survey)) }}
    {% elif run.options.backfill and select.is_filtered %}
        {% set note = "The backfill range does not suit this model, so it loaded as usual." %}
        {{ return(dict(plan, notes=[note])) }}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}


{% macro _plan_reconcile(plan, run, spec, select, state, reason) %}
    {% set is_rebuild = run.options.full_refresh or spec.reads == "periodically" %}
    {% set deletes_unasked = spec.period is not none and not state.is_adopted %}
    {% set reconcile = dict(
        plan,
        mode="full_refresh" if is_rebuild else "reconcile",
        reads="everything",
        reason=reason,
        infers_deletes=plan.is_asked or deletes_unasked,
        is_trusted=plan.is_trusted and not reason
    ) %}

    {% if select.window and select.reads_itself and not plan.is_asked %}
        {# The model may carry values forward from its own table. Only the user may reset those. #}
        {% set note = "It reads its own table, so deletes wait for a reconcile that you ask for." %}
        {{ return(dict(reconcile, keeps_own_values=true, infers_deletes=false, notes=[note])) }}
    {% endif %}
    {{ return(reconcile) }}
{% endmacro %}


{% macro _plan_scopes(plan, survey) %}
    {% set changes = survey.follows | map(attribute="changes") | list %}
    {% if not survey.is_complete %}
        {# A dry run that cannot look at the inputs compares everything, and finds the same. #}
        {{ return(dict(plan, mode="reconcile", reads="everything")) }}
    {% elif changes | selectattr("is_backfill") | list %}
        {{ return(dict(plan, mode="backfill", scopes=survey.scopes)) }}
    {% endif %}
    {{ return(dict(plan, reads="window" if survey.scopes else "nothing", scopes=survey.scopes)) }}
{% endmacro %}


{% macro _suits_backfill(backfill, select, stamp) %}
    {% if not backfill %} {{ return(false) }}
    {% elif stamp %} {{ return(backfill.counts_ids == (stamp.type == "id")) }}
    {% endif %}
    {{ return(select.reads_files and not backfill.counts_ids) }}
{% endmacro %}


{# With no version and no filter, every run compares the whole source. #}
{% macro _is_hash_diff(spec, is_filtered) %}
    {{ return(spec.reads == "windows" and spec.mirrors and not spec.order and not is_filtered) }}
{% endmacro %}


{# When the next reconcile is due, or none if it never is. #}
{% macro _next_reconcile(spec, last) %}
    {% if not last or spec.period is none %} {{ return(none) }} {% endif %}
    {{ return(highwater._add_seconds(last.reconciled_at, spec.period)) }}
{% endmacro %}
