{# The batch is the window's rows, copied once so that every later step sees the same ones. It has:
     rows           what to select them from
     scope          a condition for the stored rows that they are to be compared with
     has_repeats    two of them may be alike in the shape's identity
     key_count      how many identities they have
     totals         of all that was read; see totals.sql
     delete_events  for a feed, how many of them are deletes #}
{% macro _stage_batch(load) %}
    {% set source = highwater._source_rows(load.shape, load.reading.sql) %}
    {% set comparison = highwater._compare_first(load, source) %}
    {% if comparison %}
        {% set source %}
            select * from ({{ source }}) as all_rows where {{ comparison.scope }}
        {% endset %}
    {% endif %}
    {% set rows = highwater._step(load.workspace, "batch", source, highwater._batch_form(load)) %}

    {# A feed's codes come first: a truncate has no key either, and is no row to filter out. #}
    {% set is_feed = load.shape.operation %}
    {% set delete_events = highwater._check_events(load.shape, rows) if is_feed else 0 %}
    {% set counts = highwater._count_batch(load, rows) %}
    {% if counts.null_keys %}
        {% do highwater._refuse_null_keys(load.shape, rows, counts.null_keys | int) %}
    {% endif %}

    {{ return({
        "rows": rows,
        "scope": comparison.scope if comparison else "true",
        "has_repeats": counts.key_count | int != counts.row_count | int,
        "key_count": counts.key_count | int,
        "totals": comparison.totals if comparison else highwater._totals_of(counts),
        "delete_events": delete_events,
    }) }}
{% endmacro %}


{# The batch of a dry run, which cannot look at its rows. #}
{% macro _unseen_batch(workspace, shape, sql) %}
    {% set rows = highwater._step(workspace, "batch", highwater._source_rows(shape, sql)) %}
    {{ return({"rows": rows, "scope": "true", "has_repeats": true}) }}
{% endmacro %}


{# Many rows, of which few have changed, are compared by checksums first, and only the buckets that
   differ are staged. Returns that comparison, or none if all rows are to be staged. #}
{% macro _compare_first(load, source) %}
    {% set shape, plan = load.shape, load.plan %}
    {% set window = "true" if plan.reads == "everything" else load.state.wide_window %}
    {% if not (window and plan.is_trusted and load.spec.mirrors) %} {{ return(none) }}
    {% elif load.select.reads_files or shape.unfilled %} {{ return(none) }}
    {% elif not shape.key and not highwater._engine_has("stable_reads") %}
        {# With no key, a row that changes between the two passes would leave its bucket. #}
        {{ return(none) }}
    {% endif %}

    {% set in_window = shape.current ~ " and " ~ window %}
    {% set stored = highwater._stored_rows(shape, load.run.table, in_window) %}
    {% set comparison = highwater._compare_buckets(
        load.workspace,
        shape,
        highwater._subquery(source),
        highwater._subquery(stored),
        load.stamp,
        load.run.started_at
    ) %}

    {# So would one with a random value. #}
    {% set differing %}
        select 1 from ({{ source }}) as all_rows where {{ comparison.scope }}
    {% endset %}
    {% if not shape.key and highwater._count_rows(differing) != comparison.differing_count %}
        {{ return(none) }}
    {% endif %}
    {{ return(comparison) }}
{% endmacro %}


{# A first build is not copied twice where the same rows can be read again. A view cannot hold a
   PIVOT. #}
{% macro _batch_form(load) %}
    {% if load.run.table or load.select.reads_files or "pivot" in load.reading.sql | lower %}
        {{ return("table") }}
    {% elif load.run.has_transaction and highwater._engine_has("stable_reads") %}
        {{ return("view") }}
    {% endif %}
    {{ return("table") }}
{% endmacro %}


{# One pass over the batch. Rows with no key are told apart by their hashes. #}
{% macro _count_batch(load, rows) %}
    {% set shape = load.shape %}
    {% set identity = shape.identity or [{"quoted": "_hw_hash", "kind": "other"}] %}
    {% set keys = highwater._engine("count_keys", identity) %}
    {% set has_null_key = highwater._any_null(shape.key) if shape.key else "false" %}
    {% set query %}
        select
            {{ highwater._summed_totals(load.stamp) }},
            coalesce(sum(key_count), 0) as key_count,
            coalesce(sum(null_keys), 0) as null_keys
        from (
            select
                {{ highwater._part_totals(load.stamp, load.run.started_at) }},
                {{ keys.aggregate }} as key_count,
                {{ highwater._count_if(has_null_key) }} as null_keys
            from (
                select
                    *
                    {%- if not shape.key %},
                    {{ highwater._engine("row_hash", shape.compared) }} as _hw_hash
                    {%- endif %}
                from {{ rows }}
            ) as batch
            {%- if keys.group_by %}
            group by {{ keys.group_by }}
            {%- endif %}
        ) as parts
    {% endset %}
    {{ return(highwater._query(query)[0]) }}
{% endmacro %}
