{# One load, from the log to the table. Returns its outcome; see outcome.sql. A dry run stops where
   a real one starts to look at rows. `unfilled` are columns that an earlier attempt found new. #}
{% macro _load(run, spec, select, unfilled=[]) %}
    {% set state = highwater._read_state(run, spec, select) %}
    {% set survey = highwater._survey(run, spec, select, state) %}
    {% set plan = highwater._plan(run, spec, select, state, survey, unfilled) %}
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

    {% set shape = highwater._model_shape(run, spec, select, state, plan, reading) %}
    {% if shape.unfilled and plan.reads != "everything" %}
        {{ return(highwater._load(run, spec, select, shape.unfilled)) }}
    {% endif %}
    {% set stamp = highwater._choose_stamp(run, spec, select, state, reading, shape.selected) %}
    {% set workspace = highwater._dry_workspace() if run.is_dry else highwater._real_workspace() %}
    {% set load = dict(load, shape=shape, stamp=stamp, workspace=workspace) %}
    {% set writer = highwater[spec.changes_macro] %}

    {% if run.is_dry %}
        {% set changes = writer(load, highwater._unseen_batch(workspace, shape, reading.sql)) %}
        {% set unchecked = highwater._step(workspace, "changes", changes.sql) %}
        {% set rows = highwater._rows_to_write(load, unchecked) %}
        {{ return({"rows": highwater._with_steps(workspace, rows)}) }}
    {% endif %}

    {% do highwater._show_reading(plan, reading) %}
    {% do highwater._check_declared_schema(run, shape) %}
    {% do highwater._check_snapshot_time(run, plan.snapshot) %}
    {% set batch = highwater._stage_batch(load) %}
    {% set watermark = highwater._settle_watermark(load, batch.totals.greatest) %}
    {% set changes = writer(load, batch) %}
    {% set staged = highwater._stage_changes(load, batch, changes) %}

    {% set corrected = highwater._second_look(load, batch, staged) %}
    {% if corrected %}
        {% set load = dict(load, workspace=highwater._real_workspace("corrected_")) %}
        {% set changes = writer(load, corrected) %}
        {% set staged = highwater._stage_changes(load, corrected, changes) %}
    {% endif %}

    {# Every check has passed. Nothing stored was touched until here. #}
    {% set rows = highwater._apply(load, changes, staged) %}
    {{ return(highwater._outcome(load, rows, batch, staged, watermark)) }}
{% endmacro %}


{% macro _show_reading(plan, reading) %}
    {% set heading %}
        highwater ran this SELECT for its {{ plan.mode }} load ({{ reading.description }}),
        and wrote the rows that differ from the table.
    {% endset %}
    {% set comment = highwater._as_comment(highwater._one_line(heading)) %}
    {% do highwater._rewrite_compiled_file(comment ~ "\n" ~ reading.sql) %}
{% endmacro %}
