{% macro _upsert_changes(load, batch) %}
    {% set shape = load.shape %}
    {% set checks = highwater._tie_checks(shape, batch) %}
    {% set present %}
        select {{ highwater._list(shape.columns) }}, false as _hw_gone
        from {{ highwater._latest_rows(load, batch) }} as latest
    {% endset %}

    {% if not load.run.table %}
        {{ return(highwater._changes({
            "sql": highwater._first_rows(load, highwater._subquery(present)),
            "checks": checks + highwater._version_checks(load, batch, none),
            "row_count": batch.key_count,
        })) }}
    {% elif load.plan.reads == "everything" %}
        {% set stored = highwater._stored_state(load, batch.scope) %}
        {% set compared = stored %}
        {% set absent %}
            select * from {{ stored }} as stored
            where not {{ highwater._has_key_in(shape.key, "stored", batch.rows) }}
        {% endset %}
        {% set are_gone = load.plan.infers_deletes and load.spec.deletes != "keep" %}
        {% set kept = none if are_gone else absent ~ " and " ~ shape.current %}
        {% set all_keys = present ~ "union all" ~ highwater._absent_rows(shape, absent, are_gone) %}
        {% set incoming = highwater._step(load.workspace, "incoming", all_keys) %}
    {% else %}
        {% set in_batch = highwater._key_among(shape.key, batch.rows) %}
        {% set stored = highwater._stored_state(load, in_batch) %}
        {% set compared = highwater._stored_to_compare(load, batch, stored) %}
        {% set kept = none %}
        {% set incoming = highwater._step(load.workspace, "incoming", present) %}
    {% endif %}

    {% set stale = highwater._stale_rule(load, batch) %}
    {{ return(highwater._changes({
        "sql": highwater._differing_rows(load, incoming, compared, shape.compared, stale),
        "checks": checks + highwater._version_checks(load, batch, stored if stale else none),
        "matches_keys": true,
        "stored": stored,
        "kept": kept,
    })) }}
{% endmacro %}


{# The stored rows that the source lacks. If they stay, only the doubled ones need writing. #}
{% macro _absent_rows(shape, absent, are_gone) %}
    select
        {{ highwater._list(shape.columns) }},
        {% if are_gone %} true as _hw_gone
        {% else %} not ({{ shape.current }}) as _hw_gone
        {% endif %}
    from ({{ absent }}) as absent
    {% if not are_gone %} where _hw_doubled {% endif %}
{% endmacro %}


{% macro _version_checks(load, batch, stored) %}
    {% set shape = load.shape %}
    {% if "text" not in shape.order | map(attribute="kind") | list %} {{ return([]) }} {% endif %}
    {% set columns = highwater._list(shape.key + highwater._without(shape.order, shape.key)) %}
    {% set versions %}
        (
            select {{ columns }} from {{ batch.rows }} as batch
            {% if stored %} union all select {{ columns }} from {{ stored }} as stored {% endif %}
        )
    {% endset %}
    {{ return(highwater._text_order_checks(load.spec, shape, versions)) }}
{% endmacro %}


{# When an incoming row is an old version and what becomes of it, or none if it is always copied.
   A whole read copies the source row even if its version is older. A mirror does too, once the
   unfiltered SELECT has shown that the source has no newer one. #}
{% macro _stale_rule(load, batch) %}
    {% set shape, select = load.shape, load.select %}
    {% if not shape.order %} {{ return(none) }} {% endif %}
    {% set is_mirror = load.spec.deletes == "hard" %}
    {% set is_older = highwater._is_older(shape.order, "incoming", "stored") %}
    {% set knows_files = select.reads_files and highwater._named(shape.selected, ["_file"]) %}

    {% if is_mirror and batch.is_complete %} {{ return(none) }}
    {% elif knows_files %}
        {# A file decides about its own rows, but not about those of a file that was cleared
           away. #}
        {% set condition %}
            {{ is_older }} and stored._file not in (select _file from {{ batch.rows }})
        {% endset %}
        {{ return({"condition": condition, "action": "null"}) }}
    {% elif load.plan.reads == "everything" %} {{ return(none) }}
    {% endif %}

    {% set may_look_again = not (load.run.is_dry or select.reads_files or select.reads_itself) %}
    {{ return({
        "condition": is_older ~ " and " ~ highwater._has_believable_version(load),
        "action": "'stale'" if is_mirror and may_look_again else "null",
    }) }}
{% endmacro %}


{# A stored version that was still in the future at the last load does not count, or no correction
   could land. A number is in the future if the window makes such a time of it, or if it is far
   beyond both the watermark and the new version. #}
{% macro _has_believable_version(load) %}
    {% set window, first = load.select.window, load.shape.order[0] %}
    {% set zone = window.timezone if window else "UTC" %}
    {% set version = highwater._stamp("stored." ~ first.quoted, first.type, zone) %}
    {% if version.type in [none, "id"] and window %}
        {% if highwater._mentioned(window.column, [first.name]) %}
            {% set version = dict(load.stamp, sql="stored._hw_stamp") %}
        {% endif %}
    {% endif %}

    {% if load.plan.reads == "range" %} {{ return("true") }}
    {% elif version.type == "id" and version.sql == "stored._hw_stamp" and load.state.watermark %}
        {% set watermark = highwater._stamp_literal("id", load.state.watermark) %}
        {% set is_near = "stored." ~ first.quoted ~ " / 2 - 50 <= incoming." ~ first.quoted %}
        {{ return("coalesce(stored._hw_stamp <= " ~ watermark ~ " or " ~ is_near ~ ", true)") }}
    {% elif version.type in [none, "id"] %} {{ return("true") }}
    {% endif %}
    {% set last_loaded_at = (load.state.last or load.run).started_at %}
    {{ version.sql }} <= {{ highwater._time_as_stamp(version, last_loaded_at) }}
{% endmacro %}
