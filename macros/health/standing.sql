{# Where each table stands, those that need attention first. Beside its verdict, it has:
     model, relation     its names
     last_load           a sentence on its latest load
     data_as_of          when it last read its source
     watermark, lookback, suggested_lookback, last_reconcile, next_reconcile, next_reload
   All are text for people to read, and left out where they do not apply. #}
{% macro _standings() %}
    {% set now = highwater._now() %}
    {% set tables = highwater._known_tables() %}
    {% if not (tables | selectattr("last") | list or tables | selectattr("events") | list) %}
        {{ return([]) }}
    {% endif %}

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

    {% set standings = [] %}
    {% for table in tables | sort(attribute="model") %}
        {% set standing = {"model": table.model, "relation": table.relation} %}
        {% do standing.update(highwater._verdict(table, now)) %}
        {% if table.last %}
            {% do standing.update(highwater._load_standing(table)) %}
            {% do standing.update(highwater._lookback_standing(table.last, lateness)) %}
            {% do standing.update(highwater._reconcile_standing(table.last, table.spec, now)) %}
        {% endif %}
        {% do standings.append(standing) %}
    {% endfor %}

    {% set in_order = [] %}
    {% for verdict in ["failing", "stale", "differing", "fine"] %}
        {% do in_order.extend(standings | selectattr("verdict", "eq", verdict) | list) %}
    {% endfor %}
    {{ return(in_order) }}
{% endmacro %}


{% macro _load_standing(table) %}
    {% set last = table.last %}
    {% set counts = {
        "read": last.rows_read,
        "inserted": last.rows_inserted,
        "updated": last.rows_updated,
        "deleted": last.rows_deleted,
    } %}
    {% set last_load %}
        {{ last.started_at[:19] }} UTC, {{ last.mode }}:
        {{ highwater._counts_in_words(counts, counts | list) }}
    {% endset %}

    {% set standing = {
        "last_load": highwater._one_line(last_load),
        "data_as_of": highwater._data_time(table)[:19] ~ " UTC",
    } %}
    {% if last.watermark_column and last.watermark_after is not none %}
        {{ return(dict(standing, watermark=last.watermark_column ~ " = " ~ last.watermark_after)) }}
    {% endif %}
    {{ return(standing) }}
{% endmacro %}


{% macro _lookback_standing(last, lateness) %}
    {% if last.lookback is none %} {{ return({}) }} {% endif %}

    {% set worst = lateness.get(last.relation ~ " " ~ last.watermark_column, none) %}
    {% set enough = highwater._lookback_for(worst or 0, last.watermark_type) %}
    {% set suggestion %}
        {% if worst is none %}
            no late row seen
        {% elif worst < last.lookback %}
            the present one has been enough; {{ enough }} would do
        {% else %}
            {{ enough }}, which is longer than the present one
        {% endif %}
    {% endset %}
    {% if last.watermark_type == "id" %} {% set lookback = highwater._plural(last.lookback, "id") %}
    {% else %} {% set lookback = highwater._exact_period(last.lookback) %}
    {% endif %}
    {{ return({"lookback": lookback, "suggested_lookback": suggestion | trim}) }}
{% endmacro %}


{# Histories and their mirrors are never reconciled. #}
{% macro _reconcile_standing(last, spec, now) %}
    {% if not (spec and last.settings) or spec.reads == "snapshots" %} {{ return({}) }} {% endif %}

    {% set due = highwater._next_reconcile(spec, last) %}
    {% set next %}
        {% if highwater._is_hash_diff(spec, highwater._was_filtered(last)) %}
            every run
        {% elif due is none %}
            never
        {% elif due <= now %}
            due now
        {% else %}
            {{ due[:19] }} UTC
        {% endif %}
    {% endset %}
    {% if spec.reads == "periodically" %} {{ return({"next_reload": next | trim}) }} {% endif %}
    {{ return({
        "last_reconcile": last.reconciled_at[:19] ~ " UTC" if last.whole_reads else "none",
        "next_reconcile": next | trim,
    }) }}
{% endmacro %}
