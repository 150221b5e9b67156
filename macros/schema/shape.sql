{# Matches the offered columns with the stored ones, and the spec's names with both. The shape has
   lists of aligned columns:
     table_columns  all that the table will have
     columns        those less highwater's own
     selected       those of them that the SELECT gives
     key, order     those that identify a row, and that order its versions
     identity       those that no two rows of a batch should share
     compared       those that make a row differ
     merge_key      those that identify a stored row
     operation,     a feed's instructions, under highwater's own names; see feed.sql
     old_key
   and also `matches_nulls`, `has_deleted_at`, and `current`, the condition for a stored row that
   is not past. `table` holds the stored values, or is none. #}
{% macro _shape(spec, offered, stored, table, reads_files) %}
    {% set own_types = highwater._bookkeeping(spec, offered, stored) %}
    {% set instructions = highwater._named(offered, spec.operation + spec.old_key) %}
    {% set data = highwater._without(offered, instructions) %}
    {% do highwater._check_names(data, own_types | list) %}

    {% set own = [] %}
    {% for name, type in own_types.items() %}
        {% set as_stored = highwater._named(stored, [name]) %}
        {% do own.append(as_stored[0] if as_stored else {"name": name, "type": type}) %}
    {% endfor %}
    {% set table_columns = highwater._align(data + own, stored, table) %}
    {% set columns = highwater._without(table_columns, own) %}
    {% set selected = columns | selectattr("source") | list %}

    {% set key = highwater._pick(selected, spec.key, "the key") %}
    {% set order = highwater._pick(selected, spec.order, "`" ~ spec.order_argument ~ "`") %}
    {% set key_and_order = key + highwater._without(order, key) %}
    {% set ignored = highwater._ignored(spec, selected, key_and_order, reads_files) %}

    {% set shape = {
        "table_columns": table_columns,
        "columns": columns,
        "selected": selected,
        "key": key,
        "order": order,
        "identity": key,
        "compared": highwater._without(selected, ignored),
        "merge_key": key or highwater._without(selected, ignored),
        "matches_nulls": spec.matches_nulls,
        "operation": none,
        "old_key": [],
        "has_deleted_at": "_deleted_at" in own_types,
        "current": "_deleted_at is null" if "_deleted_at" in own_types else "true",
    } %}
    {% if spec.keeps_versions %}
        {# History says what the source held, so there a dropped column has changed to NULL. #}
        {{ return(dict(
            shape,
            compared=highwater._without(columns, ignored),
            merge_key=highwater._named(table_columns, ["checksum", "from_ts"]),
            current="until_ts is null"
        )) }}
    {% elif spec.operation %}
        {% set feed_columns = highwater._instructions(spec, offered, key) %}
        {{ return(dict(shape, identity=key_and_order, **feed_columns)) }}
    {% endif %}
    {{ return(shape) }}
{% endmacro %}


{# highwater's own columns, with their types. A table that once had soft deletes keeps its flag. #}
{% macro _bookkeeping(spec, offered, stored) %}
    {% set is_stored = highwater._named(stored, ["_deleted_at"]) %}
    {% set is_offered = highwater._named(offered, ["_deleted_at"]) %}
    {% if spec.keeps_versions %} {{ return(highwater._history_bookkeeping()) }}
    {% elif spec.deletes == "soft" or (is_stored and not is_offered and not spec.matches_nulls) %}
        {{ return({"_deleted_at": "timestamp(6)"}) }}
    {% endif %}
    {{ return({}) }}
{% endmacro %}


{% macro _check_names(offered, own_names) %}
    {% set names = highwater._lower_names(offered) %}
    {% for name in names if name in own_names or name.startswith("_hw_") or names.count(name) > 1 %}
        {% call highwater._refuse() %}
            the column name {{ name }} is taken, by another column or by highwater.
            Rename it in the SELECT.
        {% endcall %}
    {% endfor %}
{% endmacro %}


{% macro _ignored(spec, selected, key_and_order, reads_files) %}
    {% set ignored = highwater._pick(selected, spec.ignore, "`ignore`") %}
    {% for column in highwater._named(key_and_order, spec.ignore) %}
        {% call highwater._refuse() %}
            `ignore` lists {{ column.name }}, which identifies or orders the rows. Take it out.
        {% endcall %}
    {% endfor %}

    {% if reads_files %}
        {# The same row in another file has not changed. #}
        {% set file = highwater._named(selected, ["_file"]) %}
        {{ return(ignored + highwater._without(file, key_and_order)) }}
    {% endif %}
    {{ return(ignored) }}
{% endmacro %}
