{# The survey of a derive model. Beside what _survey gives, it has:
     follows      see follows.sql. Each also has its `changes`, and whether it `is_tested`
     scopes       the output rows that those changes reach; see scopes.sql
     is_complete  no other row can have changed, if `follows` is right
     is_sweeping  the changes are too many to list, or reach most of the table
     is_guarded   only highwater's own tables have changed, whose loads guard against mass deletes
     follows_only_loads  nothing but a load of highwater's can change its rows
     date         the session's, if the SELECT depends on it #}
{% macro _survey_derived(run, spec, select, state, logic, edit) %}
    {% set resolved = highwater._resolve_follows(spec, select, logic) %}
    {% set unwatched = highwater._unwatched_table(run, spec, select, logic, resolved) %}
    {% set watched = {} if unwatched else highwater._watch_tables(state, resolved) %}
    {% set date = highwater._date_used(state, logic) %}

    {% set follows = [] %}
    {% for follow in resolved %}
        {% do follows.append(
            highwater._with_changes(run, spec, select, state, logic, follow, watched)
        ) %}
    {% endfor %}
    {% set positions = {} %}
    {% for table in watched.values() %}
        {% do positions.update({table.logged_name: table.position}) %}
    {% endfor %}

    {% set changing = highwater._changing_function(logic, state.columns) %}
    {% set has_other_inputs = positions.values() | selectattr("checksum") | list
        or follows | selectattr("since") | list %}
    {% set survey = {
        "follows_only_loads": not (unwatched or changing or date or has_other_inputs),
        "follows": follows,
        "positions": positions,
        "date": date,
        "is_guarded": state.is_trusted and not (edit or unwatched)
            and highwater._are_all_recorded(follows, watched),
    } %}
    {% set reason = edit or unwatched or changing
        or highwater._unfollowed_change(state, follows, watched) %}
    {% if not reason and date and date != state.logged.get("date", none) %}
        {% set reason = "as its SELECT uses the date, which has changed" %}
    {% endif %}
    {% if reason or not state.is_trusted %} {{ return(dict(survey, reason=reason)) }} {% endif %}

    {% set changed = follows | selectattr("has_changes") | list %}
    {% set scopes = highwater._scopes(changed, state.columns) %}
    {% for scope in scopes if not scope.conditions %}
        {% set reason = "as " ~ scope.causes ~ " are too many to list" %}
        {{ return(dict(survey, reason=reason, is_sweeping=true)) }}
    {% endfor %}

    {% if spec.frozen != state.logged.get("frozen", none) %}
        {{ return(dict(survey, scopes=scopes, reason="as its `frozen` has changed")) }}
    {% endif %}

    {% set survey = dict(survey, scopes=scopes, is_complete=true) %}
    {% set reason = highwater._reason_to_test(changed) %}
    {% if not reason and scopes and highwater._is_most_of_table(run, state.last, scopes) %}
        {% set causes = scopes | map(attribute="causes") | join(" and ") %}
        {% set reason = "as " ~ causes ~ " reached most of the table" %}
        {{ return(dict(survey, reason=reason, is_sweeping=true)) }}
    {% endif %}
    {{ return(dict(survey, reason=reason)) }}
{% endmacro %}


{% macro _with_changes(run, spec, select, state, logic, follow, watched) %}
    {% set is_unedited = state.logged.get("logic", none) == logic.fingerprint %}
    {% set progress = state.logged.get("follows", {}).get(follow.id, {}) %}
    {% if follow.since %}
        {% set is_same_stamp = progress.get("since", none) == follow.since %}
        {% set changes = highwater._changes_since(run, follow, progress if is_same_stamp else {}) %}
    {% else %} {% set changes = watched.get((follow.parent or {}).id, {"status": "unknown"}) %}
    {% endif %}

    {% set doubt = none %}
    {% if changes.status == "changed" %}
        {% set outline = highwater._outline_above(run, spec, select, logic, follow) %}
        {% set doubt = highwater._doubt_about(follow, changes, outline) %}
    {% endif %}
    {{ return(dict(
        follow,
        changes=changes,
        has_changes=changes.status == "changed",
        is_tested=is_unedited and progress.get("tested", false),
        doubt=doubt
    )) }}
{% endmacro %}


{% macro _are_all_recorded(follows, watched) %}
    {% for table in watched.values() if table.position.checksum and table.status != "unchanged" %}
        {{ return(false) }}
    {% endfor %}
    {{ return(follows | selectattr("since") | list | length == 0) }}
{% endmacro %}


{# The reason to read everything if an input has changed and no follow says where, or none. #}
{% macro _unfollowed_change(state, follows, watched) %}
    {% if state.is_adopted %} {{ return("as the table has no log") }} {% endif %}
    {% for table in watched.values() if table.has_writing_hook %}
        {% set way_out = " (see highwater_read_only_hooks)" %}
        {{ return("as " ~ table.name ~ " has a hook that may have changed its rows" ~ way_out) }}
    {% endfor %}

    {% set listed = [] %}
    {% for follow in follows %}
        {% if follow.changes.status == "unknown" and (follow.changes.position or {}).checksum %}
            {{ return("as " ~ follow.name ~ " changed, and has no `since` to tell which rows") }}
        {% elif follow.changes.status == "unknown" %}
            {{ return("as " ~ follow.name ~ " may have changed, and cannot tell which rows") }}
        {% elif not follow.since %} {% do listed.append(follow.parent.id) %}
        {% endif %}
    {% endfor %}

    {% for id, table in watched.items() if id not in listed and table.status != "unchanged" %}
        {{ return("as " ~ table.name ~ " changed, and `follows` does not list it") }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _reason_to_test(changed_follows) %}
    {% for follow in changed_follows if follow.doubt or not follow.is_tested %}
        {% set reason %}
            to test that `follows` reaches all that changes with {{ follow.name }}
            {% if follow.doubt %} ({{ follow.doubt }} may reach further) {% endif %}
        {% endset %}
        {{ return(highwater._one_line(reason)) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
