{# Matches the model's columns with the table's, and the writer's arguments with both. #}
{% macro _settle_columns(load, body) %}
    {% set relation = load.target if load.assumed else '(\n' ~ body ~ '\n)' %}
    {% set load.offered = load.assumed or highwater._engine('describe', load.prelude ~ 'select * from ' ~ relation ~ ' as model_rows') %}
    {% do highwater._assign_columns(load) %}

    {% if load.window %}
        {% set load.stamp = highwater._find_stamp(load, load.columns | selectattr('source'), relation) %}
        {% if not load.stamp or not load.stamp.type or load.window.unit == ('seconds' if load.stamp.type == 'id' else 'ids') %}
            {% do highwater._refuse_stamp(load) %}
        {% endif %}
    {% endif %}

    {# The log knows of a column that was dropped and came back, and of one added by a run that then died. #}
    {% set filled = fromjson(load.last.model_columns) if load.last and load.last.model_columns else none %}
    {% set load.unfilled = [] %}
    {% for column in load.columns if load.target and column.source %}
        {% if not column.stored or (filled is not none and column.name | lower not in filled) %}
            {% do load.unfilled.append(column) %}
        {% endif %}
    {% endfor %}
    {% if load.running and (config.get('on_schema_change') == 'fail' or config.get('contract').enforced) %}
        {% do highwater._check_declared_schema(load) %}
    {% endif %}
{% endmacro %}


{% macro _assign_columns(load) %}
    {% set names = load.offered | map(attribute='name') | map('lower') | list %}
    {% set own = highwater._bookkeeping(load, names, load.stored_columns | map(attribute='name') | list) %}
    {% set instructions = highwater._instructions(load) %}

    {% set offered = [] %}
    {% for column in load.offered if column.name | lower not in instructions %}
        {% if column.name | lower in own or column.name.startswith('_hw_') or names.count(column.name | lower) > 1 %}
            {% do highwater._refuse("the column name " ~ column.name ~ " is taken, by another column or by highwater. Rename it in the SELECT.") %}
        {% endif %}
        {% do offered.append(column) %}
    {% endfor %}
    {% for name, type in own.items() %}
        {% do offered.append(load.stored_columns | selectattr('name', '==', name) | first or {'name': name, 'type': type}) %}
    {% endfor %}

    {% set load.table_columns = highwater._align(offered, load.stored_columns, load.target if not load.unit_test else none) %}
    {% set load.columns = load.table_columns | rejectattr('name', 'in', own) | list %}
    {% set load.flags_deletes = '_deleted_at' in own %}
    {% set load.current = 'until_ts is null' if 'until_ts' in own else '_deleted_at is null' if load.flags_deletes else 'true' %}

    {% set selected = load.columns | selectattr('source') | list %}
    {% set load.key = highwater._pick(selected, load.key_names, 'the key') %}
    {% set load.order = highwater._pick(selected, load.version or load.sequence or [], '`version`' if load.version else '`sequence`') %}
    {% set ignored = highwater._pick(selected, load.ignore, '`ignore`') %}
    {% for column in ignored if column in load.key + load.order %}
        {% do highwater._refuse("`ignore` lists " ~ column.name ~ ", which identifies or orders the rows. Take it out.") %}
    {% endfor %}
    {% if load.reads_files %}
        {# The same row in another file has not changed. #}
        {% do ignored.extend(selected | selectattr('name', '==', '_file') | reject('in', load.key + load.order)) %}
    {% endif %}
    {# History says what the source held, so there a dropped column has changed to NULL. #}
    {% set load.compared = (load.columns if load.writer == 'history' else selected) | reject('in', ignored) | list %}
{% endmacro %}


{# The columns that the writer adds, with their types. A table that once had soft deletes keeps its flag. #}
{% macro _bookkeeping(load, offered_names, stored_names) %}
    {% if load.writer == 'history' %}
        {{ return({'checksum': 'varchar', 'from_ts': 'timestamp(6)', 'until_ts': 'timestamp(6)'}) }}
    {% elif load.deletes == 'soft' or ('_deleted_at' in stored_names and '_deleted_at' not in offered_names) %}
        {{ return({'_deleted_at': 'timestamp(6)'}) }}
    {% endif %}
    {{ return({}) }}
{% endmacro %}


{% macro _pick(columns, names, argument) %}
    {% set picked, known = [], columns | map(attribute='name') | map('lower') | list %}
    {% for name in names %}
        {% if name | lower not in known %}
            {% do highwater._refuse(
                argument ~ " names " ~ name ~ ", which is not among the columns: " ~ columns | join(', ', attribute='name')
                ~ ". Select it, or correct the name."
            ) %}
        {% endif %}
        {% do picked.append(columns[known.index(name | lower)]) %}
    {% endfor %}
    {{ return(picked) }}
{% endmacro %}


{# The columns of a feed that say what to do, and are not stored. #}
{% macro _instructions(load) %}
    {{ return((load.operation + load.old_key) | map('lower') | list if load.operation else []) }}
{% endmacro %}


{% macro _refuse_stamp(load) %}
    {% set column, stamp, lookback = load.window.column, load.stamp, load.window.lookback %}
    {% if not stamp %}
        {% do highwater._refuse("the watermark follows " ~ column ~ ", which is not found among the model's columns. " ~ highwater._select_the_stamp(load)) %}
    {% elif not stamp.type %}
        {% do highwater._refuse(column ~ " has the type " ~ stamp.sql_type ~ ". A watermark needs a timestamp, a date or an integer: cast it.") %}
    {% elif stamp.type == 'id' %}
        {% do highwater._refuse(column ~ " is a number, so `lookback` must be a number of ids, such as lookback=1000.") %}
    {% endif %}
    {% do highwater._refuse("`lookback` is " ~ lookback ~ ", but " ~ column ~ " is a time. Give it a unit, such as '" ~ lookback ~ " hours'.") %}
{% endmacro %}
