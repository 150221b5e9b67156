{# What matches_source compares, and by which rules:
     name, last     the model's name, and its latest load or none
     table, source  the two relations
     spec           the model's own, less what the source lacks; a plain mirror's for a stock model
     is_stock       highwater does not load the model
     shape          of the columns that both have
     stamp          that of the model's window, if the source has it #}
{% macro _comparison(table, source) %}
    {% set node = highwater._tested_node() %}
    {% call highwater._refuse_any() %}
        {% if not node %}
            matches_source tests a model.
            Put it on the model, and name the other table in `source`.
        {% elif "__dbt__cte__" in source ~ table %}
            matches_source cannot read an ephemeral model, as it must ask for its columns.
            Materialize it as a view.
        {% endif %}
    {% endcall %}

    {% set declared = highwater._declaration(node) %}
    {% set spec = highwater._spec(declared.get("spec", {})) %}
    {% set spec = highwater._with_key(spec, node.config.unique_key) %}
    {% set last = highwater._last_load(highwater._node_logged_name(node)) %}
    {% set name = highwater._model_name(node) %}

    {% if config.get("where") %}
        {% set source %}(select * from {{ source }} where {{ config.get("where") }}){% endset %}
    {% endif %}
    {% set offered = highwater._engine("describe", "select * from " ~ source ~ " as source_rows") %}
    {% set stored = highwater._engine("describe", "select * from " ~ table) %}
    {% set own_last = last if declared else none %}
    {% set shape = highwater._shared_shape(name, spec, offered, stored, own_last) %}

    {{ return({
        "name": name,
        "last": last,
        "table": table,
        "source": source,
        "spec": spec,
        "is_stock": not declared,
        "shape": shape,
        "stamp": highwater._logged_stamp(spec, own_last, shape.selected),
    }) }}
{% endmacro %}


{# The source may lack columns that the model computes, and the table may keep some that it
   dropped. #}
{% macro _shared_shape(name, spec, offered, stored, last) %}
    {% set own = highwater._named(stored, highwater._bookkeeping(spec, offered, stored) | list) %}
    {% set loaded = highwater._without(stored, own) %}
    {% if last and last.settings %}
        {% set loaded = highwater._named(loaded, last.filled) %}
    {% endif %}
    {% set shared = highwater._named(loaded, highwater._lower_names(offered)) %}
    {% set shared_names = highwater._lower_names(shared) %}

    {# A feed's model can be compared with its feed, or with the table that the feed describes. #}
    {% set is_feed = highwater._named(offered, spec.operation) | length > 0 %}
    {% set needed = spec.key + spec.order if is_feed else spec.key %}
    {% set frozen_by = highwater._mentioned(spec.frozen or "", highwater._lower_names(loaded)) %}
    {% set problem %}
        {% if not shared %} {{ name }} and its source have no column in common. {% endif %}
        {% for column in needed + frozen_by if shared and not highwater._named(shared, [column]) %}
            the source lacks {{ column }}, which {{ name }} needs to tell its rows apart.
        {% endfor %}
    {% endset %}
    {% set way_out = "Give matches_source a view that selects what the model does." %}
    {% if problem | trim %} {% do highwater._refuse(problem ~ way_out) %} {% endif %}

    {% set unshared = highwater._without(loaded, shared + highwater._named(loaded, spec.ignore)) %}
    {% if unshared and not spec.operation %}
        {% set line %}
            highwater: {{ name }} has columns that its source lacks, which are not compared:
            {{ highwater._spelled(unshared) }}
        {% endset %}
        {% do log(highwater._one_line(line), info=true) %}
    {% endif %}

    {% set has_order = is_feed or not spec.operation %}
    {% set shared_spec = dict(
        spec,
        ignore=highwater._lower_names(highwater._named(shared, spec.ignore)),
        order=highwater._lower_names(highwater._named(shared, spec.order)) if has_order else [],
        operation=spec.operation if is_feed else [],
        old_key=spec.old_key if is_feed else []
    ) %}
    {% set instructions = shared_spec.operation + shared_spec.old_key %}
    {% set read = highwater._named(offered, shared_names + instructions) %}
    {{ return(highwater._shape(shared_spec, read, shared + own, none, "_file" in shared_names)) }}
{% endmacro %}


{# The stamp that the model's last load followed, among `columns`, or none. #}
{% macro _logged_stamp(spec, last, columns) %}
    {% if not (last and last.settings.get("window", none)) %} {{ return(none) }} {% endif %}
    {% set checked = highwater._checked_stamp(last, columns) %}
    {% if checked %} {{ return(checked) }} {% endif %}

    {% set expression, timezone = last.settings.window %}
    {% set window = {
        "column": expression,
        "expressions": [expression],
        "selected_as": [],
        "unit": none,
        "timezone": timezone,
    } %}
    {% set stamps = highwater._followable_stamps(window, spec.order, columns, expression) %}
    {{ return(stamps[0] if stamps else none) }}
{% endmacro %}
