{# The batch is the window's rows, staged so that every later step sees the same ones. It has:
     rows            what to select them from
     all_rows        the same with those that a comparison has found unchanged
     scope           a condition for the stored rows that they are to be compared with
     has_repeats     two of them may be alike in the shape's identity
     key_count       how many identities they have
     least_stamp     the least of their stamps, as a watermark, or none
     totals          of all that was read; see totals.sql
     delete_events   for a feed, how many of them are deletes or truncates
     has_truncates   it may hold a truncate
     is_complete     it holds every row that the source has for its keys
     replaces_table  it is to take the place of the stored rows, uncompared; see replacing.sql #}
{% macro _stage_batch(load) %}
    {% set source = highwater._source_rows(load.shape, load.reading.sql) %}
    {# Where much will differ, a copy in memory is cheaper than running the SELECT twice. #}
    {% set is_copied = load.survey.is_sweeping and highwater._engine_has("cheap_hashes") %}
    {% if is_copied %}
        {% set copy = highwater._step(load.workspace, "copy", source, "table") %}
        {% set source = "select * from " ~ copy %}
    {% endif %}
    {% set all_rows = highwater._subquery(source) %}
    {% set staged = load.run.batch if load.plan.reads == "window" else none %}
    {% set comparison = none if staged else highwater._compare_first(load, source) %}
    {% if comparison %}
        {% set source %}
            select * from {{ all_rows }} as all_rows where {{ comparison.scope }}
        {% endset %}
    {% endif %}
    {% set form = "view" if is_copied or load.survey.can_read_twice else "table" %}
    {% set rows = staged or highwater._step(load.workspace, "batch", source, form) %}

    {% set events = {"deletes": 0, "truncates": 0} %}
    {% if load.shape.operation %}
        {% set events = highwater._check_events(load.spec, load.shape, rows) %}
    {% endif %}
    {% set counts = highwater._count_batch(load, rows) %}
    {% if counts.null_keys %}
        {% do highwater._refuse_null_keys(load.shape, rows, counts.null_keys | int) %}
    {% endif %}

    {{ return({
        "rows": rows,
        "all_rows": all_rows if comparison else rows,
        "scope": comparison.scope if comparison else "true",
        "has_repeats": counts.key_count | int != counts.row_count | int,
        "key_count": counts.key_count | int,
        "least_stamp": counts.get("least_stamp", none),
        "totals": comparison.totals if comparison else highwater._totals_of(counts),
        "delete_events": events.deletes + events.truncates,
        "has_truncates": events.truncates > 0,
        "is_complete": load.plan.reads == "everything",
        "replaces_table": highwater._replaces_table(load, rows, comparison),
    }) }}
{% endmacro %}


{# The batch of a dry run, which cannot look at its rows. #}
{% macro _unseen_batch(workspace, shape, sql) %}
    {% set rows = highwater._step(workspace, "batch", highwater._source_rows(shape, sql)) %}
    {{ return({
        "rows": rows,
        "scope": "true",
        "has_repeats": true,
        "has_truncates": true,
        "replaces_table": false,
    }) }}
{% endmacro %}


{# Many rows, of which few have changed, are compared by checksums first, and only the buckets that
   differ are staged. Returns that comparison, or none if all rows are to be staged. #}
{% macro _compare_first(load, source) %}
    {% set shape, plan = load.shape, load.plan %}
    {% set window = "true" if plan.reads == "everything" else load.state.wide_window %}
    {% if not (window and plan.is_trusted and load.spec.mirrors) %} {{ return(none) }}
    {% elif load.select.reads_files or shape.unfilled %} {{ return(none) }}
    {% elif plan.reads != "everything" and not load.is_row_by_row %}
        {# The second look needs all of the window's keys. #}
        {{ return(none) }}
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


{# One pass over the batch. Rows with no key are told apart by their hashes. #}
{% macro _count_batch(load, rows) %}
    {% set shape = load.shape %}
    {% set identity = shape.identity or [{"quoted": "_hw_hash", "kind": "other"}] %}
    {% set keys = highwater._engine("count_keys", identity, rows) %}
    {% set query %}
        select
            {{ highwater._summed_totals(load.stamp) }},
            {% if load.stamp %}
                {{ highwater._stamp_text(load.stamp, "min(least_stamp)") }} as least_stamp,
            {% endif %}
            coalesce(sum(key_count), 0) as key_count,
            coalesce(sum(null_keys), 0) as null_keys
        from (
            select
                {{ highwater._part_totals(load.stamp, load.run.started_at) }},
                {% if load.stamp %} min({{ load.stamp.sql }}) as least_stamp, {% endif %}
                {{ keys.aggregate }} as key_count,
                {{ highwater._count_if(highwater._lacks_key(shape)) }} as null_keys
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
