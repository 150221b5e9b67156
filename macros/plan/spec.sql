{# A spec is a writer's arguments and traits. Shared code goes by these, never by the writer's name.
   `fields` are added to those of a plain mirror. The arguments:
     key, order, ignore   lists of names; `order` is the writer's `order_argument`
     deletes              "hard", "soft" or "keep"
     period               the seconds between reconciles, or none for never
     operation, old_key,  for a feed of events, whose rows are instructions and not state
     unchanged
     follows, frozen      for derive: its calls of changes(), and the rows to leave as they are
   The traits:
     changes_macro    the writer's macro that gives the changes
     reads            "windows", "changes" (of its inputs), "snapshots" (everything, each run) or
                      "periodically" (or nothing)
     mirrors          the SELECT returns the source's state, to be compared with the table's
     keeps_versions   a changed row is added beside the old one, with history's columns
     matches_nulls    the key may hold NULLs, or be left out, so that all values identify a row
     is_rebuildable   the source has every row of the table, so dbt may drop it #}
{% macro _spec(fields) %}
    {% set spec = {
        "writer": none,
        "key": [],
        "order": [],
        "order_argument": "version",
        "ignore": [],
        "deletes": "hard",
        "period": none,
        "operation": [],
        "old_key": [],
        "unchanged": none,
        "follows": [],
        "frozen": none,
        "changes_macro": none,
        "reads": "windows",
        "mirrors": true,
        "keeps_versions": false,
        "matches_nulls": false,
        "is_rebuildable": false,
    } %}
    {% do spec.update(fields) %}
    {{ return(spec) }}
{% endmacro %}


{# A history has a key of its own, if any. Every other table's key is dbt's unique_key. #}
{% macro _with_key(spec, unique_key) %}
    {% if spec.keeps_versions %} {{ return(spec) }} {% endif %}
    {{ return(dict(spec, key=highwater._names(unique_key))) }}
{% endmacro %}


{# What a watermark depends on. When any of it changes, the logged one is not this model's own. #}
{% macro _settings(model_name, spec, window) %}
    {{ return({
        "model": model_name,
        "writer": spec.writer,
        "key": spec.key,
        "order": spec.order,
        "deletes": spec.deletes,
        "window": [window.column, window.timezone] if window else none,
    }) }}
{% endmacro %}


{# A first build that could not see its window logs none, and any window agrees with that. #}
{% macro _has_same_settings(last, settings) %}
    {% for name, value in settings.items() if last.settings.get(name, value) != value %}
        {{ return(false) }}
    {% endfor %}
    {{ return(last.settings | length > 0) }}
{% endmacro %}
