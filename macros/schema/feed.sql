{# The values of `_hw_kind`, which the ledger stores. A key change is an upsert of the new key and
   a departure from the old. At one place in the sequence, events apply in this order. #}
{% macro _event_kinds() %}
    {{ return({"departure": 0, "upsert": 1, "delete": 2, "truncate": 3}) }}
{% endmacro %}


{# The columns of a feed that say what to do, and are not stored in the table. #}
{% macro _instructions(spec, offered, key) %}
    {% if spec.old_key and spec.old_key | length != key | length %}
        {% do highwater._refuse(
            "`old_key` must name one column for each of unique_key's, in the same order."
        ) %}
    {% endif %}

    {% set operation = highwater._pick(offered, spec.operation, "`operation`")[0] %}
    {% set code = highwater._carried(operation, "_hw_operation", "varchar") %}
    {% set old_key = [] %}
    {% for column, new in zip(highwater._pick(offered, spec.old_key, "`old_key`"), key) %}
        {% do old_key.append(highwater._carried(column, "_hw_old_" ~ loop.index, new.type)) %}
    {% endfor %}
    {{ return({"operation": dict(code, name="operation"), "old_key": old_key}) }}
{% endmacro %}


{% macro _carried(column, name, type) %}
    {{ return({
        "name": name,
        "quoted": name,
        "type": type,
        "kind": highwater._kind(type),
        "stored": none,
        "source": column.type,
        "source_name": column.name,
    }) }}
{% endmacro %}


{# The kind of event that `_hw_operation` stands for, or NULL if its code means nothing. #}
{% macro _event_kind() %}
    {% set kinds = highwater._event_kinds() %}
    case
        when lower(trim(_hw_operation)) in ('i', 'u', 'c', 'r', 'insert', 'update')
        then {{ kinds.upsert }}
        when lower(trim(_hw_operation)) in ('d', 'delete')
        then {{ kinds.delete }}
        when lower(trim(_hw_operation)) in ('t', 'truncate')
        then {{ kinds.truncate }}
    end
{% endmacro %}
