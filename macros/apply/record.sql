{# Keeps the record of changes that the table's followers read; see inputs/record.sql. An 'unknown'
   row stands for all loads up to its own: a follower that has not seen them reads everything. #}
{% macro _write_record(load, changes, staged, narrowing) %}
    {% set followers = highwater._followers(load.run.logged_name) %}
    {% set record = highwater._existing_beside(this, "changes") %}
    {% if not followers %}
        {% if record %} {% do highwater._drop_beside(record) %} {% endif %} {{ return(none) }}
    {% endif %}

    {% set names = [] %}
    {% for follower in followers %} {% do names.extend(follower.columns) %} {% endfor %}
    {% set columns = highwater._named(load.shape.table_columns, names | unique | sort | list) %}
    {% set count = staged.counts.inserted + staged.counts.updated + staged.counts.deleted %}
    {% set is_ready = highwater._ready_record(load, changes, record, columns, followers, count) %}
    {% if is_ready and count %}
        {% set insert %}
            insert into {{ highwater._table_beside(this, "changes") }}
            {{ highwater._record_rows(load, changes.stored, staged, columns, narrowing) }}
        {% endset %}
        {% do highwater._run_soon(insert) %}
    {% endif %}
{% endmacro %}


{# Gives the record its columns, and room for `count` changes. Returns false if this load's changes
   cannot be recorded, and are marked as unknown instead. #}
{% macro _ready_record(load, changes, record, columns, followers, count) %}
    {% set run = load.run %}
    {% set held = highwater._record_contents(record, columns) %}
    {% set number = highwater._next_load_number(load.state.last) | int %}
    {% set limit = highwater._record_limit(run, held.row_count + count) %}

    {# An attempt at this load that died may have written rows that only the old record tells of. #}
    {% set loses_an_attempt = held.last_load == number and not held.has_columns %}
    {% set is_exact = load.state.is_trusted
        and not (changes.replaces_all or highwater._has_writing_hook(model)) %}
    {% if loses_an_attempt or not is_exact or count > limit %}
        {% do highwater._start_record(run, columns, number) %} {{ return(false) }}
    {% endif %}

    {% set read_by_all = followers | map(attribute="load") | min %}
    {% set through = number - 1 if held.row_count + count > limit else read_by_all %}
    {% if not held.has_columns %} {% do highwater._start_record(run, columns, number - 1) %}
    {% elif held.row_count and held.first_load <= through %}
        {% do highwater._prune_record(run, record, through) %}
    {% endif %}

    {% if not held.has_columns or load.state.last.mode in ["initial", "full_refresh"] %}
        {# Followers filter by these columns. A long text would not fit an index. #}
        {% for column in columns if column.stored and highwater._is_listable(column) %}
            {% if column.kind != "text" %}
                {% do highwater._engine("create_index", run.table, column.quoted) %}
            {% endif %}
        {% endfor %}
    {% endif %}
    {{ return(true) }}
{% endmacro %}


{# Whether the record `has_columns` as they are wanted, and its `row_count`, `first_load` and
   `last_load`. #}
{% macro _record_contents(record, columns) %}
    {% if not record %} {{ return({"has_columns": false, "row_count": 0}) }} {% endif %}
    {% set query %}
        select
            coalesce(sum(case when _hw_side = 'after' then _hw_rows end), 0) as row_count,
            min(case when _hw_action <> 'unknown' then _hw_load end) as first_load,
            max(_hw_load) as last_load
        from {{ record }}
    {% endset %}
    {% set found = highwater._query(query)[0] %}

    {% set stored = [] %}
    {% for column in highwater._engine("describe", "select * from " ~ record) %}
        {% if not column.name.startswith("_hw_") %} {% do stored.append(column) %} {% endif %}
    {% endfor %}
    {% set has_columns = highwater._lower_names(stored) == highwater._lower_names(columns)
        and stored | map(attribute="type") | list == columns | map(attribute="type") | list %}
    {{ return(dict(found, row_count=found.row_count | int, has_columns=has_columns)) }}
{% endmacro %}


{# How many changes the record may hold: 100,000, or a fifth of the table if that is more. #}
{% macro _record_limit(run, wanted) %}
    {% if wanted <= 100000 or not run.table %} {{ return(100000) }} {% endif %}
    {{ return([100000, highwater._count_rows("select 1 from " ~ run.table) // 5] | max) }}
{% endmacro %}


{% macro _start_record(run, columns, load_number) %}
    {% set marker %}
        select
            cast({{ load_number }} as bigint) as _hw_load,
            cast('unknown' as varchar) as _hw_action,
            cast(null as varchar) as _hw_side,
            cast(null as bigint) as _hw_rows
            {%- for column in columns %},
            cast(null as {{ column.type }}) as {{ column.quoted }}
            {%- endfor %}
    {% endset %}
    {% do highwater._replace_beside(run, highwater._table_beside(this, "changes"), marker) %}
{% endmacro %}


{% macro _prune_record(run, record, through) %}
    {% set mark %}
        insert into {{ record }} (_hw_load, _hw_action) values ({{ through }}, 'unknown')
    {% endset %}
    {% set delete %}
        delete from {{ record }}
        where _hw_load < {{ through }} or (_hw_load = {{ through }} and _hw_action <> 'unknown')
    {% endset %}
    {% do highwater._run_together([mark, delete], run.has_transaction) %}
{% endmacro %}


{# Each change has a row after it, which for a delete is the row that went. One that replaces a
   stored row also has that row, before it. With no columns to keep, changes are only counted. #}
{% macro _record_rows(load, stored, staged, columns, narrowing) %}
    {% set number = highwater._next_load_number(load.state.last) %}
    {% set changes = "(select * from " ~ staged.rows ~ " where _hw_action <> 'rewrite')" %}
    {% set rows %}
        {% if not columns %}
            select {{ number }}, _hw_action, 'after', count(*)
            from {{ changes }} as changed
            group by _hw_action
        {% else %}
            select {{ number }}, _hw_action, 'after', 1, {{ highwater._list(columns) }}
            from {{ changes }} as changed
            {% if staged.counts.updated or staged.counts.deleted %}
                union all
                select
                    {{ number }}, _hw_action, 'before', 1, {{ highwater._list(columns, "stored.") }}
                from {{ stored }} as stored
                join {{ changes }} as changed on {{ highwater._same_stored_row(load) }}
                where _hw_action not in ({{ highwater._adding_actions(load.spec) }})
                    and {{ narrowing }}
            {% endif %}
        {% endif %}
    {% endset %}
    {{ return(rows) }}
{% endmacro %}
