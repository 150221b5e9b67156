{% macro status() %}
    {% set loads = highwater._latest_loads() %}
    {% if not loads %}
        {% set log = highwater._log_table("load") %}
        {% do print("highwater has logged no loads in " ~ log ~ ". Run `dbt build` first.") %}
        {{ return("") }}
    {% endif %}

    {% set specs = highwater._specs_by_table() %}
    {% set lateness = highwater._worst_lateness() %}
    {% for last in loads %}
        {% set lines = {
            "watermark": highwater._watermark_status(last),
            "last load": highwater._last_load_status(last),
        } %}
        {% do lines.update(highwater._reconcile_status(last, specs.get(last.relation, none))) %}
        {% if last.lookback is not none %}
            {% set worst = lateness.get(last.relation ~ " " ~ last.watermark_column, none) %}
            {% do lines.update({"suggested lookback": highwater._lookback_status(last, worst)}) %}
        {% endif %}

        {% do print(last.model ~ " (" ~ last.relation ~ ")") %}
        {% for label, text in lines.items() %}
            {% do print("  " ~ (label ~ " " * 20)[:20] ~ highwater._one_line(text)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _specs_by_table() %}
    {% set specs = {} %}
    {% for node in graph.nodes.values() if highwater._declaration(node) %}
        {% set name = highwater._logged_name(highwater._node_table(node)) %}
        {% do specs.update({name: highwater._spec(highwater._declaration(node).spec)}) %}
    {% endfor %}
    {{ return(specs) }}
{% endmacro %}


{% macro _worst_lateness() %}
    {% set query %}
        select relation || ' ' || watermark_column as watermark, max(max_lateness) as worst
        from {{ highwater._log_table("load") }}
        where max_lateness is not null
        group by 1
    {% endset %}
    {% set lateness = {} %}
    {% for row in highwater._query(query) %}
        {% do lateness.update({row.watermark: row.worst | int}) %}
    {% endfor %}
    {{ return(lateness) }}
{% endmacro %}


{% macro _watermark_status(last) %}
    {% if last.watermark_after is none %} {{ return("none") }} {% endif %}
    {{ return((last.watermark_column or "snapshot") ~ " = " ~ last.watermark_after) }}
{% endmacro %}


{% macro _last_load_status(last) %}
    {% set counts = {
        "read": last.rows_read,
        "inserted": last.rows_inserted,
        "updated": last.rows_updated,
        "deleted": last.rows_deleted,
    } %}
    {% set text %}
        {{ last.started_at[:19] }} UTC, {{ last.mode }}:
        {{ highwater._counts_in_words(counts, counts | list) }}
    {% endset %}
    {{ return(text) }}
{% endmacro %}


{# Histories and their mirrors are never reconciled. #}
{% macro _reconcile_status(last, spec) %}
    {% if (spec and spec.reads == "snapshots") or not last.settings %} {{ return({}) }} {% endif %}
    {% set due = highwater._next_reconcile(spec, last) if spec else none %}
    {% set next %}
        {% if not spec %}
            none: the project has no such model now
        {% elif highwater._is_hash_diff(spec, highwater._was_filtered(last)) %}
            every run
        {% elif due is none %}
            never
        {% elif due <= highwater._now() %}
            due now
        {% else %}
            {{ due[:19] }} UTC
        {% endif %}
    {% endset %}
    {{ return({
        "last reconcile": last.reconciled_at[:19] ~ " UTC" if last.whole_reads else "none",
        "next reconcile": next,
    }) }}
{% endmacro %}


{% macro _lookback_status(last, lateness) %}
    {% if lateness is none %} {{ return("no late row seen") }} {% endif %}
    {% set enough = highwater._lookback_for(lateness, last.watermark_type) %}
    {% if lateness < last.lookback %}
        {{ return("the present one has been enough; " ~ enough ~ " would do") }}
    {% endif %}
    {{ return(enough ~ ", which is longer than the present one") }}
{% endmacro %}
