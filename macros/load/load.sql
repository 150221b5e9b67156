{# One load, from the log to the table. Returns its outcome; see outcome.sql. A dry run stops where
   a real one starts to look at rows. `setback` is why an earlier attempt found that it must read
   everything. #}
{% macro _load(run, spec, select, setback=none) %}
    {% set state = highwater._read_state(run, spec, select) %}
    {% set survey = highwater._survey(run, spec, select, state) %}
    {% set plan = highwater._plan(run, spec, select, state, survey, setback) %}
    {% set reading = highwater._read_window(run, select, state, plan) %}
    {% set load = {
        "run": run,
        "spec": spec,
        "select": select,
        "state": state,
        "survey": survey,
        "plan": plan,
        "reading": reading,
    } %}
    {% if reading.is_shapeless %} {{ return(highwater._outcome_with_no_rows(load)) }} {% endif %}

    {% set shape = highwater._model_shape(load) %}
    {% if shape.unfilled and plan.reads != "everything" %}
        {% set to_fill = "to fill " ~ highwater._spelled(shape.unfilled) %}
        {{ return(highwater._load(run, spec, select, to_fill)) }}
    {% endif %}
    {% set stamp = highwater._choose_stamp(run, spec, select, state, reading, shape.selected) %}
    {% set load = dict(load, shape=shape, stamp=stamp) %}
    {% if run.is_dry %} {{ return(highwater._dry_outcome(load)) }} {% endif %}

    {% set load = dict(load, workspace=highwater._real_workspace("again_" if setback else "")) %}
    {% set load = dict(load, is_row_by_row=highwater._is_row_by_row(select)) %}
    {% set writer = highwater[spec.changes_macro] %}
    {% do highwater._show_reading(plan, reading) %}
    {% do highwater._check_declared_schema(run, shape) %}
    {% do highwater._check_snapshot_time(run, plan.snapshot) %}
    {% set batch = highwater._stage_batch(load) %}
    {% set watermark = highwater._settle_watermark(load, batch.all_rows, batch.totals.greatest) %}
    {% set load = dict(load, watermark=watermark) %}
    {% set changes = writer(load, batch) %}
    {% set staged = highwater._stage_changes(load, batch, changes) %}

    {# Reading less than everything is a claim, which these three test against the data. #}
    {% set corrected = highwater._second_look(load, batch, staged) %}
    {% if corrected %}
        {% set load = dict(load, workspace=highwater._real_workspace("corrected_")) %}
        {% set changes = writer(load, corrected) %}
        {% set staged = highwater._stage_changes(load, corrected, changes) %}
    {% endif %}
    {% set reason = highwater._setback(load, batch, staged) %}
    {% if reason %} {{ return(highwater._load(run, spec, select, reason)) }} {% endif %}
    {% set staged = dict(staged, strays=highwater._test_follows(load, batch, staged)) %}
    {% set drift = highwater._drift(load, batch, staged) if plan.reads == "everything" else none %}

    {# Every check has passed. Nothing stored was touched until here. #}
    {% set rows = highwater._apply(load, changes, staged) %}
    {{ return(highwater._outcome(load, rows, batch, dict(staged, drift=drift))) }}
{% endmacro %}


{# The rows that the load would write, as one query. #}
{% macro _dry_outcome(load) %}
    {% set workspace = highwater._dry_workspace() %}
    {% set batch = highwater._unseen_batch(workspace, load.shape, load.reading.sql) %}
    {% set changes = highwater[load.spec.changes_macro](dict(load, workspace=workspace), batch) %}
    {% set unchecked = highwater._step(workspace, "changes", changes.sql) %}
    {% set rows = highwater._rows_to_write(load, unchecked) %}
    {{ return({"rows": highwater._with_steps(workspace, rows)}) }}
{% endmacro %}
