{# The keys that differ, as `sql` and in a `summary`, or none if none does. It also prints them. #}
{% macro _differences(comparison, live) %}
    {% set shape, last = comparison.shape, comparison.last %}
    {% set workspace = highwater._dry_workspace() %}
    {% set all_expected = highwater._expected_rows(workspace, comparison) %}
    {% set current = highwater._stored_rows(shape, comparison.table, shape.current) %}
    {% set all_stored = highwater._step(workspace, "stored", current) %}
    {% set buckets = highwater._equal_as_wholes(workspace, shape, all_expected, all_stored)
        or highwater._compare_buckets(workspace, shape, all_expected, all_stored) %}

    {# Equal checksums would hide a key that both sides double. A table as highwater left it has
       none. #}
    {% set is_as_left = last
        and (shape.current != "true" or last.target_rows in [none, buckets.stored_count]) %}
    {% set has_doubles = shape.key and not is_as_left
        and highwater._has_rows(highwater._repeated(highwater._subquery(current), shape.key)) %}
    {% set scope = "true" if has_doubles else buckets.scope %}
    {% if scope == "false" %} {{ return(none) }} {% endif %}

    {% set scope = scope ~ " and not " ~ highwater._holds(comparison.spec.frozen) %}
    {% set in_scope %}select * from {{ all_expected }} where {{ scope }}{% endset %}
    {% set expected = highwater._step(workspace, "expected", in_scope) %}
    {% if shape.key %}
        {% set newest = highwater._newest(expected, shape.key, shape.order, ties=true) %}
        {% set expected = highwater._step(workspace, "newest", newest) %}
    {% endif %}
    {% set in_scope %}select * from {{ all_stored }} where {{ scope }}{% endset %}
    {% set stored = highwater._step(workspace, "found", in_scope) %}
    {% set is_awaited = highwater._is_awaited(comparison) if live else "false" %}
    {% set statuses = highwater._statuses(comparison, expected, stored, is_awaited) %}
    {% set differences = highwater._step(workspace, "differences", statuses) %}

    {% set samples = highwater._sample_differences(workspace, shape, differences) %}
    {% if not samples %} {{ return(none) }} {% endif %}
    {% set summary = highwater._print_differences(
        workspace, comparison, samples, expected, stored
    ) %}

    {# Failures come first, or a `limit` on the test could leave only warnings. #}
    {% set query %}select * from {{ differences }} order by _status = 'deleted'{% endset %}
    {{ return({"sql": highwater._with_steps(workspace, query), "summary": summary}) }}
{% endmacro %}


{# The source's rows or, if it is the model's feed, the rows that its events leave. #}
{% macro _expected_rows(workspace, comparison) %}
    {% set source = "select * from " ~ comparison.source ~ " as source_rows" %}
    {% set rows = highwater._unseen_batch(workspace, comparison.shape, source).rows %}
    {% if not comparison.shape.operation %} {{ return(rows) }} {% endif %}

    {% set feed = highwater._feed(comparison.spec, comparison.shape, comparison.stamp, []) %}
    {% set events = highwater._events(workspace, feed, rows, 1) %}
    {% set sources = [highwater._event_rows(feed, events)] %}
    {% set has_truncates = highwater._has_rows(
        highwater._with_steps(workspace, highwater._truncates(feed, events))
    ) %}
    {% set truncate = highwater._last_truncate(workspace, feed, has_truncates, events, none) %}
    {% set known = highwater._known_events(workspace, feed, sources, truncate) %}
    {% set remaining %}
        select * from {{ highwater._fold_events(workspace, feed, known) }} where not _hw_gone
    {% endset %}
    {{ return(highwater._step(workspace, "applied", remaining)) }}
{% endmacro %}


{% macro _statuses(comparison, expected, stored, is_awaited) %}
    {% set spec, shape = comparison.spec, comparison.shape %}
    {% set key = shape.key or shape.compared %}
    {% set selected = highwater._list(key) if shape.key else highwater._comparable_list(key) %}
    {% set row_hash = highwater._engine("row_hash", shape.compared) | trim %}
    {% set keeps_absent_rows = spec.deletes == "keep" and not spec.keeps_versions %}
    {# With no key, identical rows are counted. With one, the source's ties are one row. #}
    {% set wanted = "1" if shape.key else "sum(_hw_in_source)" %}
    select *
    from
        (
            select
                {{ highwater._list(key) }},
                case
                    when sum(_hw_in_table) > greatest({{ wanted }}, 1)
                    then 'doubled'
                    when sum(_hw_in_source) = 0
                    then {{ "null" if keeps_absent_rows or is_awaited == "true" else "'deleted'" }}
                    when bool_or(_hw_awaited)
                    then null
                    when sum(_hw_in_table) < {{ wanted }}
                    then 'missing'
                    when min(_hw_hash) <> max(_hw_hash)
                    then 'different'
                end as _status
            from
                (
                    select
                        {{ selected }},
                        {{ row_hash }} as _hw_hash,
                        1 as _hw_in_source,
                        0 as _hw_in_table,
                        {{ is_awaited }} as _hw_awaited
                    from {{ expected }}
                    union all
                    select {{ selected }}, {{ row_hash }}, 0, 1, false
                    from {{ stored }}
                ) as both_sides
            group by {{ highwater._list(key) }}
        ) as statuses
    where _status is not null
{% endmacro %}


{# For `live`: whether the next run will read this source row. #}
{% macro _is_awaited(comparison) %}
    {% set spec, last, stamp = comparison.spec, comparison.last, comparison.stamp %}
    {% if spec.reads in ["snapshots", "changes"] %} {{ return("true") }}
    {% elif not comparison.is_stock and spec.reads == "windows" %}
        {% if not last %} {{ return("false") }}
        {% elif not highwater._was_filtered(last) or "window" not in last.settings %}
            {{ return("true") }}
        {% elif stamp and last.watermark_after is none %} {{ return("true") }}
        {% elif stamp %}
            {% set start = highwater._window_start(stamp, last.watermark_after, last.lookback) %}
            {{ return(highwater._past(stamp, stamp.sql, start)) }}
        {% endif %}
    {% endif %}

    {% call highwater._refuse() %}
        `live: true` needs the column of the model's since_watermark in `source`,
        to tell what the next run will read.
    {% endcall %}
{% endmacro %}
