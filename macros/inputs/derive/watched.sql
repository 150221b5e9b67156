{# Every table under the SELECT is watched, unless a watermark follows it. One that highwater loads
   tells by its record of changes, and any other by a checksum. Returns, by each one's dbt id, what
   _recorded_changes does, with its `name`, its `logged_name` and the `position` to log. #}
{% macro _watch_tables(state, follows) %}
    {% set seen = state.logged.get("inputs", {}) %}
    {% set watched = {} %}
    {% for parent in highwater._tables_to_watch(follows) %}
        {% set logged_name = highwater._logged_name(parent.table) %}
        {% set earlier = seen.get(logged_name, {}) %}
        {% set last = highwater._parent_load(parent) %}
        {% if last %}
            {% set needed = [] %}
            {% for follow in follows | selectattr("parent") if follow.parent.id == parent.id %}
                {% do needed.extend(follow.needed) %}
            {% endfor %}
            {% set columns = needed | unique | sort | list %}
            {% set position = {"load": last.load_number | int, "columns": columns} %}
            {% set last_read = earlier.get("load", none) %}
            {% set changes = highwater._recorded_changes(parent, last, last_read, columns) %}
        {% else %}
            {% set columns = highwater._columns_of("select * from " ~ parent.sql) %}
            {% set position = {"checksum": highwater._table_checksum(parent.sql, columns)} %}
            {% set changes = {"status": "unchanged" if position == earlier else "unknown"} %}
        {% endif %}
        {% set name = ("the source " if parent.id.startswith("source.") else "") ~ parent.name %}
        {% set facts = {"name": name, "logged_name": logged_name, "position": position} %}
        {% do watched.update({parent.id: dict(changes, **facts)}) %}
    {% endfor %}
    {{ return(watched) }}
{% endmacro %}


{% macro _tables_to_watch(follows) %}
    {% set stamped_ids = highwater._stamped_ids(follows) %}
    {% set tables = {} %}
    {% for parent in highwater._upstream(stamped_ids) if parent.id not in stamped_ids %}
        {% if parent.kind == "table" %} {% do tables.update({parent.id: parent}) %} {% endif %}
    {% endfor %}
    {% for follow in follows if follow.since and follow.parent and follow.parent.kind != "table" %}
        {% for parent in highwater._unstamped_tables(follow) %}
            {% do tables.update({parent.id: parent}) %}
        {% endfor %}
    {% endfor %}
    {{ return(tables.values() | list) }}
{% endmacro %}


{# A view that a watermark follows may join tables that cannot move its stamp. If it is not plain
   which one can, all are watched. #}
{% macro _unstamped_tables(follow) %}
    {% set under = highwater._upstream([], follow.parent.node) %}
    {% set tables = under | selectattr("kind", "eq", "table") | list %}
    {% if tables | length == 1 %} {{ return([]) }} {% endif %}

    {% set with_name, with_time = [], [] %}
    {% for parent in tables if not parent.id.startswith("seed.") %}
        {% set columns = highwater._columns_of("select * from " ~ parent.sql) %}
        {% if highwater._mentioned(follow.since, highwater._lower_names(columns)) %}
            {% do with_name.append(parent.id) %}
        {% elif columns | selectattr("kind", "in", ["timestamp", "timestamptz"]) | list %}
            {% do with_time.append(parent.id) %}
        {% endif %}
    {% endfor %}
    {% set stamped = with_name or with_time %}
    {% if stamped | length != 1 %} {{ return(tables) }} {% endif %}
    {{ return(tables | rejectattr("id", "in", stamped) | list) }}
{% endmacro %}
