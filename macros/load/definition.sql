{# What the next load and the data tests must know of this one. A sample vouches for nothing.
   `strays` is what the test of `follows` found, or none. #}
{% macro _definition(load, checked_stamp=none, strays=none) %}
    {% set survey = load.survey %}
    {% if load.run.is_trial %} {{ return(none) }} {% endif %}
    {% set definition = highwater._settings(load.run.model, load.spec, load.select.window) %}
    {% do definition.update({"filtered": load.select.is_filtered}) %}
    {% if not load.select.knows_window %} {% do definition.pop("window") %} {% endif %}

    {# A backfill reads no window, so what the inputs have changed is still to be read. #}
    {% set is_backfill = load.plan.reads == "range" and load.state.last %}
    {% set positions = load.state.logged.get("inputs", {}) if is_backfill else survey.positions %}
    {% set facts = {
        "stamp": checked_stamp.sql if checked_stamp else none,
        "logic": survey.fingerprint,
        "old_logic": survey.has_old_logic and load.plan.reads != "everything",
        "node": model.unique_id if positions else none,
        "inputs": positions,
        "follows": highwater._progress_of_follows(survey.follows, strays),
        "date": survey.date,
        "frozen": load.spec.frozen,
        "text": none if load.select.reads_files else load.run.text_hash,
        "idle": highwater._idle_hash_to_log(load),
    } %}
    {% for name, value in facts.items() if value %}
        {% do definition.update({name: value}) %}
    {% endfor %}
    {{ return(definition) }}
{% endmacro %}


{% macro _progress_of_follows(follows, strays) %}
    {% set progress = {} %}
    {% for follow in follows %}
        {% set facts = {"tested": follow.is_tested or (follow.has_changes and strays == 0)} %}
        {% if follow.since %}
            {% do facts.update(dict(follow.changes.progress, since=follow.since)) %}
        {% endif %}
        {% do progress.update({follow.id: facts}) %}
    {% endfor %}
    {{ return(progress) }}
{% endmacro %}
