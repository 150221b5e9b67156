{# A window is a cheaper way to get some rows of the unfiltered SELECT. Where that is in doubt, rows
   are fetched from the unfiltered SELECT itself:
     - a total or a join may come out differently over the window alone, which is refused;
     - it may also lose a row that way, which is then loaded;
     - a key's row may be older than the stored one, which a mirror must then follow.
   Returns a batch of those rows to load in place of the first, or none if that stands. #}
{% macro _second_look(load, batch, staged) %}
    {% set counts, shape = staged.counts, load.shape %}
    {% set is_windowed = load.plan.reads in ["window", "range"] or load.plan.keeps_own_values %}
    {% set is_in_doubt = is_windowed and load.select.is_filtered and not load.is_row_by_row %}
    {% if not (is_in_doubt or counts.stale) %} {{ return(none) }} {% endif %}

    {% set lost = highwater._lost_keys(load, batch) if is_in_doubt else none %}
    {% set writes = counts.inserted or counts.updated or counts.deleted %}
    {% if not (writes or lost or counts.stale) %} {{ return(none) }} {% endif %}

    {% set keys %}
        (
            select {{ highwater._list(shape.key) }} from {{ staged.rows }}
            {% if lost %} union all select * from {{ lost }} {% endif %}
        )
    {% endset %}
    {# With `=`, DuckDB would push a Bloom filter into the user's SELECT. #}
    {% set equals = "is not distinct from" if highwater._engine_has("joins_nulls") else "=" %}
    {% set is_match = highwater._equal(shape.key, "keyed", "listed_row", equals) %}
    {% set unfiltered = highwater._unfiltered_rows(load) %}
    {% set fetch = highwater._rows_with_keys(unfiltered, shape.key, keys, is_match) %}
    {% set fetched = highwater._step(load.workspace, "unfiltered", fetch, "table") %}
    {% set agrees = not is_in_doubt
        or highwater._check_window(load, batch, staged, fetch, fetched) %}

    {% set stands = agrees and not (lost or counts.stale) %}
    {% if stands or load.select.reads_itself or shape.operation %} {{ return(none) }} {% endif %}
    {{ return(dict(batch, rows=fetched, least_stamp=none, has_repeats=true, is_complete=true)) }}
{% endmacro %}


{% macro _unfiltered_rows(load) %}
    {% set everything = dict(load.plan, reads="everything", keeps_own_values=false) %}
    {% set reading = highwater._read_window(load.run, load.select, load.state, everything) %}
    {{ return(highwater._source_rows(load.shape, reading.sql)) }}
{% endmacro %}


{# A relation with the keys whose stamps are in the window but which the batch lacks, or none. #}
{% macro _lost_keys(load, batch) %}
    {% set select, key = load.select, load.shape.key %}
    {% set outline = highwater._outline_with_windows(select.windowed) %}
    {% if load.plan.reads != "window" or load.state.watermark is none or not load.spec.mirrors %}
        {{ return(none) }}
    {% elif not highwater._has_only_windows(select, outline) %}
        {# A filter of the user's own is meant to leave rows out. #}
        {{ return(none) }}
    {% endif %}

    {% set query %}
        select distinct {{ highwater._list(key) }}
        from ({{ highwater._unfiltered_rows(load) }}) as unfiltered
        where {{ highwater._is_in_window(load.state, select.window) }}
            and not {{ highwater._any_null(key) }}
            and not {{ highwater._has_key_in(key, "unfiltered", batch.rows) }}
    {% endset %}
    {% set lost = highwater._step(load.workspace, "lost", query, "table") %}
    {{ return(lost if highwater._has_rows("select 1 from " ~ lost) else none) }}
{% endmacro %}


{# Whether the batch's rows to write are the `fetched` ones. If not, the source may have changed
   between the two reads. So both SELECTs are read again in one query, and only that can refuse. #}
{% macro _check_window(load, batch, staged, fetch, fetched) %}
    {% set shape = load.shape %}
    {% set written %}
        (select * from {{ staged.rows }} where _hw_action <> 'stale')
    {% endset %}
    {% set staged_rows = highwater._deciding_rows(shape, batch.rows, written) %}
    {% set fetched_rows = highwater._deciding_rows(shape, fetched, written) %}
    {% if not highwater._departures(load, staged_rows, fetched_rows) %}
        {{ return(true) }}
    {% endif %}

    {% set window = highwater._subquery(highwater._source_rows(shape, load.reading.sql)) %}
    {% set window_rows = highwater._deciding_rows(shape, window, written) %}
    {% set departures = highwater._departures(load, window_rows, highwater._subquery(fetch)) %}
    {% if departures %} {% do highwater._refuse_window(shape, departures[0]) %} {% endif %}
    {{ return(false) }}
{% endmacro %}


{# The rows that decide what is stored for these keys: all of a feed's, or the newest of each. #}
{% macro _deciding_rows(shape, rows, keys) %}
    {% set for_keys %}
        (
            select * from {{ rows }} as all_rows
            where {{ highwater._has_key_in(shape.key, "all_rows", keys) }}
        )
    {% endset %}
    {% if shape.operation %} {{ return(for_keys) }} {% endif %}
    {{ return(highwater._subquery(highwater._newest(for_keys, shape.key, shape.order))) }}
{% endmacro %}


{# One of the `windowed` rows that is not among the `unfiltered` ones, if there is any. It has its
   key as text, `_hw_is_absent`, and a flag for each compared column. #}
{% macro _departures(load, windowed, unfiltered) %}
    {% set shape = load.shape %}
    {% set is_absent = "unfiltered." ~ shape.key[0].quoted ~ " is null" %}
    {% set tests = [] %}
    {% for column in shape.compared %}
        {% do tests.append(highwater._departs_in(load, column)) %}
    {% endfor %}

    {% set query %}
        select
            {{ highwater._readable_list(shape.key) }},
            {%- for test in tests %}
            _hw_differs_{{ loop.index }},
            {%- endfor %}
            _hw_is_absent
        from (
            select
                {{ highwater._list(shape.identity, "windowed.") }},
                {%- for test in tests %}
                bool_or({{ test }}) as _hw_differs_{{ loop.index }},
                {%- endfor %}
                bool_or({{ is_absent }}) as _hw_is_absent
            from {{ windowed }} as windowed
            left join {{ unfiltered }} as unfiltered
                on {{ highwater._equal(shape.identity, "windowed", "unfiltered") }}
            {%- if load.select.reads_itself %}
            left join ({{ highwater._stored_rows(shape, load.run.table) }}) as stored
                on {{ highwater._equal(shape.key, "windowed", "stored") }}
            {%- endif %}
            group by {{ highwater._list(shape.identity, "windowed.") }}
            having bool_and({{ is_absent }} or {{ tests | join(" or ") }})
        ) as departures
        order by {{ shape.key[0].quoted }}
        limit 1
    {% endset %}
    {{ return(highwater._query(query)) }}
{% endmacro %}


{# An event that was delivered twice is one event, and a model that reads its own table may keep a
   value that it has stored. #}
{% macro _departs_in(load, column) %}
    {% set shape = load.shape %}
    {% if shape.operation and column.quoted == (load.stamp or {}).sql %} false
    {% else %}
        (
            {{ highwater._clearly_differs(column, "windowed", "unfiltered") }}
            {% if load.select.reads_itself %}
                and (
                    stored.{{ shape.key[0].quoted }} is null
                    or {{ highwater._differ([column], "windowed", "stored") }}
                )
            {% endif %}
        )
    {% endif %}
{% endmacro %}


{% macro _refuse_window(shape, departure) %}
    {% set columns = highwater._flagged(shape.compared, departure, "_hw_differs_") %}
    {% set key = highwater._show_rows([departure], shape.key, false) %}
    {% call highwater._refuse(values=key) %}
        its incremental filter changes the answer.
        For {{ key }},
        {% if departure["_hw_is_absent"] %}
            the filtered SELECT gives a row that a full build does not.
        {% else %}
            the filtered SELECT and a full build differ in {{ highwater._spelled(columns) }}.
        {% endif %}
        A total, join or window function sees only the rows that pass the filter.
        Remove the filter and use derive, which computes whole groups again:
        highwater.derive(follows=[highwater.changes(ref('the_input'), 'the_grouping_column')]).
        If a column is meant to differ from run to run, list it in `ignore`.
    {% endcall %}
{% endmacro %}
