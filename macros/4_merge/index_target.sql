{# What the next load looks rows up by. #}
{% macro _index_target(load) %}
    {% do highwater._engine('create_index', this, highwater._merge_key(load)) %}
    {% if load.stamp and load.stamp.sql != load.key[0].quoted %}
        {% do highwater._engine('create_index', this, load.stamp.sql) %}
    {% endif %}
{% endmacro %}
