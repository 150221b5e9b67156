{% macro _run_together(statements, has_transaction) %}
    {% if has_transaction %}
        {% for statement in statements %} {% do highwater._run_soon(statement) %} {% endfor %}
    {% elif statements %} {% do highwater._engine("run_atomically", statements) %}
    {% endif %}
{% endmacro %}


{# Makes a table beside the model's hold these rows, whatever it held. #}
{% macro _replace_beside(run, relation, sql) %}
    {% set statements = highwater._engine("replace_statements", relation, sql) %}
    {% do highwater._run_together(statements, run.has_transaction) %}
    {% do highwater._note_created(relation) %}
{% endmacro %}


{% macro _drop_beside(relation) %}
    {% do highwater._run("drop table if exists " ~ relation) %}
    {% do highwater._note_dropped(relation) %}
{% endmacro %}
