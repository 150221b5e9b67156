{# A load logs two hashes, by which the next can tell that nothing it checked has changed. `text` is
   of the model's file, SELECTs and arguments. `idle` is of all else but rows, and is logged only if
   idle.sql is able to look at the model's rows. #}
{% macro _has_loaded(text_hash) %}
    {% set last = highwater._last_load(highwater._logged_name(this)) %}
    {{ return(last is not none and last.settings.get("text", none) == text_hash) }}
{% endmacro %}


{% macro _idle_hash(run, select, catalog) %}
    {% set facts = [select.around, run.contract, run.fails_on_schema_change, run.never_updated] %}
    {% for columns in [catalog.stored, catalog.offered] %}
        {% do facts.append(columns | map(attribute="name") | list) %}
        {% do facts.append(columns | map(attribute="type") | list) %}
    {% endfor %}
    {% do facts.append(catalog.views | map(attribute="definition") | list) %}
    {% do facts.append(highwater._followers(run.logged_name) | map(attribute="columns") | list) %}
    {{ return(local_md5(tojson(facts))) }}
{% endmacro %}


{% macro _idle_hash_to_log(load) %}
    {% set spec, shape = load.spec, load.shape %}
    {% if not shape %} {{ return(none) }} {% endif %}
    {% set has_plain_window = spec.mirrors and load.is_row_by_row and load.watermark.is_checked
        and load.stamp.sql in shape.selected | map(attribute="quoted") | list %}
    {% set reads_nothing = load.survey.follows_only_loads or spec.reads == "periodically" %}
    {% if not (has_plain_window or reads_nothing) %} {{ return(none) }} {% endif %}

    {% set catalog = {
        "stored": shape.table_columns, "offered": shape.offered, "views": load.survey.views
    } %}
    {{ return(highwater._idle_hash(load.run, load.select, catalog)) }}
{% endmacro %}
