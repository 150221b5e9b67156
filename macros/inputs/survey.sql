{# What has happened to the model's SQL and its inputs since the last load:
     fingerprint     of its logic, or none if that does not matter or cannot be seen
     views           the definitions of those that it reads
     may_be_edited   the logic is not known to be what the last load ran
     has_old_logic   an edit was accepted unread, so stored rows may predate it
     can_read_twice  a first build may read the SELECT again, in place of a copy of its rows
     reason          why a window would not be enough, or none
     positions       where its inputs stand, by their logged names, for the next load
   A derive model's has more; see derive/survey.sql. #}
{% macro _survey(run, spec, select, state) %}
    {% set survey = {
        "fingerprint": none,
        "views": [],
        "may_be_edited": true,
        "reason": none,
        "positions": {},
        "follows": [],
        "scopes": [],
        "is_complete": false,
        "is_sweeping": false,
        "is_guarded": false,
        "has_old_logic": false,
        "can_read_twice": false,
        "date": none,
    } %}
    {% if spec.reads == "snapshots" or run.is_trial or not run.sees_inputs %}
        {{ return(survey) }}
    {% endif %}

    {% set logic = highwater._logic(run, spec, select) %}
    {% set logged = state.logged.get("logic", none) %}
    {% set may_be_edited = logged != logic.fingerprint %}
    {% do survey.update({"fingerprint": logic.fingerprint, "may_be_edited": may_be_edited}) %}
    {% do survey.update({"views": logic.views}) %}
    {% if not run.table %}
        {% do survey.update({"can_read_twice": highwater._can_be_read_twice(logic)}) %}
    {% endif %}
    {% set edit = none %}
    {% if run.options.skip_reconcile or state.logged.get("old_logic", false) %}
        {% do survey.update({"has_old_logic": true}) %}
    {% endif %}
    {% if logged and may_be_edited and not run.options.skip_reconcile %}
        {% set edit = "as its SELECT, or a view that it reads, was edited" %}
    {% endif %}

    {% if spec.reads == "changes" %}
        {% do survey.update(highwater._survey_derived(run, spec, select, state, logic, edit)) %}
        {{ return(survey) }}
    {% elif select.window %}
        {% do survey.update(highwater._survey_parents(spec, select, state, logic)) %}
    {% endif %}

    {% if edit %} {{ return(dict(survey, reason=edit)) }}
    {% elif survey.reason or not (state.is_trusted and select.is_filtered) %} {{ return(survey) }}
    {% elif highwater._has_returned_rows(run, spec, select, state) %}
        {{ return(dict(survey, reason="as rows that it had deleted are back in the source")) }}
    {% endif %}
    {{ return(survey) }}
{% endmacro %}
