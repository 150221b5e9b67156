{# What the next load looks rows up by. A routine load finds these in place. #}
{% macro _index_target(load) %}
    {% if not load.shapeless and (load.altered or not load.trusted) %}
        {% do highwater._engine('create_index', this, highwater._list(highwater._pick(load.table_columns, load.merge_key, 'unique_key'))) %}
        {% if load.stamp and load.stamp.sql != load.key[0].quoted %}
            {% do highwater._engine('create_index', this, load.stamp.sql) %}
        {% endif %}
    {% endif %}
{% endmacro %}
