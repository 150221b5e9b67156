{% macro import_snapshot(snapshot=none, model=none, timezone=none) %}
    {% set snapshot_node = highwater._node_named("snapshot", snapshot) %}
    {% set model_node = highwater._node_named("model", model) %}
    {% set declared = highwater._declaration(model_node).get("spec", {}) if model_node else {} %}
    {% call highwater._refuse_any() %}
        {% if not snapshot_node %}
            `snapshot` is {{ highwater._given(snapshot) }}.
            Give the name of a snapshot that is still in this project.
        {% elif not declared.get("keeps_versions", false) %}
            `model` is {{ highwater._given(model) }}.
            Give the name of a model that calls highwater.history.
        {% elif not highwater._exists(highwater._node_table(snapshot_node)) %}
            the snapshot {{ snapshot }} has no table on the target {{ target.name }}.
        {% elif highwater._exists(highwater._node_table(model_node)) %}
            {{ highwater._node_table(model_node) }} already exists, and an import would replace the
            history in it. Rename that table, and import again.
        {% endif %}
    {% endcall %}

    {% set table = highwater._node_table(model_node) %}
    {% set spec = highwater._spec(declared) %}
    {% set stored = highwater._read_snapshot(snapshot_node, timezone) %}
    {% set versions = highwater._snapshot_versions(stored, spec) %}

    {% do highwater._ensure_schema(table) %}
    {% do highwater._run("create table " ~ table ~ " as " ~ versions) %}
    {% do highwater._note_created(table) %}
    {% set imported = highwater._count_rows("select 1 from " ~ table) %}
    {% set left_out = highwater._count_rows("select 1 from " ~ stored.rows) - imported %}
    {% do highwater._commit() %}

    {% set line %}
        highwater: {{ model }} imported {{ highwater._plural(imported, "version") }}
        from {{ snapshot }}.
        {% if left_out %}
            It left out {{ highwater._thousands(left_out) }} that never held for any length of time.
        {% endif %}
    {% endset %}
    {% do log(highwater._one_line(line), info=true) %}
{% endmacro %}
