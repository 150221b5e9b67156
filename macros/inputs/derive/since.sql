{# What has changed in an input that is followed by a watermark of its own. Returns what
   _recorded_changes does, and the `progress` to log: the watermark, and a checksum of the rows in
   the next window, by which the next run can tell that none of them has changed. #}
{% macro _changes_since(run, follow, progress) %}
    {% set stamp = highwater._since_stamp(follow) %}
    {% set starts_afresh = run.options.reconcile or run.options.full_refresh %}
    {% set before = progress.get("watermark", none) %}
    {% set in_window = highwater._since_window(follow, stamp, before) %}

    {% set read = highwater._input_where(follow, "true" if starts_afresh else in_window) %}
    {% set query %}
        select
            {{ highwater._stamp_text(stamp, highwater._greatest_stamp(stamp, run.started_at)) }}
                as greatest,
            count(*) as row_count
        from {{ read }} as input_rows
    {% endset %}
    {% set found = highwater._query(query)[0] %}
    {% set reads = "everything" if starts_afresh else "window" %}
    {% set after = highwater._next_watermark(before, reads, stamp, read, found.greatest) %}

    {% set in_next_window = highwater._since_window(follow, stamp, after) %}
    {% set next_window = highwater._input_where(follow, in_next_window) %}
    {% set checksum = highwater._table_checksum(next_window, follow.columns) %}
    {% set changes = {"progress": {"watermark": after, "checksum": checksum}} %}

    {% set backfill = run.options.backfill %}
    {% set is_backfill = backfill and backfill.counts_ids == (stamp.type == "id") %}
    {% if "checksum" not in progress %} {{ return(dict(changes, status="unknown")) }}
    {% elif is_backfill %}
        {% set in_range = highwater._backfill_window(backfill, stamp, stamp.sql).sql %}
        {% set in_window = in_window ~ " or " ~ in_range %}
    {% elif after == before and checksum == progress.checksum %}
        {{ return(dict(changes, status="unchanged")) }}
    {% endif %}

    {% set rows = highwater._input_where(follow, in_window) %}
    {{ return(dict(
        changes, status="changed", rows=rows, count=found.row_count | int, is_backfill=is_backfill
    )) }}
{% endmacro %}


{% macro _since_stamp(follow) %}
    {% set sql = "(" ~ follow.since ~ ")" %}
    {% set query %}
        select {{ sql }} as stamp from {{ follow.input }} as input_rows
    {% endset %}
    {% set type = highwater._engine("describe", query)[0].type %}
    {% set stamp = highwater._stamp(sql, type, follow.timezone) %}
    {% if not highwater._can_follow(follow, stamp) %}
        {% do highwater._refuse_stamp(dict(follow, column=follow.since), [stamp]) %}
    {% endif %}
    {{ return(stamp) }}
{% endmacro %}


{% macro _since_window(follow, stamp, watermark) %}
    {% if watermark is none %} {{ return("true") }} {% endif %}
    {% set start = highwater._window_start(stamp, watermark, follow.lookback) %}
    {{ return(highwater._past(stamp, stamp.sql, start)) }}
{% endmacro %}


{% macro _input_where(follow, condition) %}
    (select * from {{ follow.input }} as input_rows where {{ condition }})
{% endmacro %}
