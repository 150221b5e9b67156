{% macro _write_ledger(run, ledger) %}
    {% set relation = ledger.relation %}
    {% if ledger.stored %}
        {% set insert %}
            insert into {{ relation }} ({{ highwater._list(ledger.columns) }}) {{ ledger.entries }}
        {% endset %}
        {% set alters = highwater._alter_statements(relation, ledger.columns) %}
        {% do highwater._run_together(alters + [insert], run.has_transaction) %}
    {% else %}
        {% do highwater._replace_beside(run, relation, ledger.entries) %}
        {% for columns in ledger.indexes %}
            {% do highwater._engine("create_index", relation, highwater._list(columns)) %}
        {% endfor %}
    {% endif %}

    {% if ledger.spent %}
        {% set identity = highwater._list(ledger.identity) ~ ", _hw_kind, _hw_load" %}
        {% set delete %}
            delete from {{ relation }}
            where ({{ identity }}) in (select {{ identity }} from ({{ ledger.spent }}) as spent)
        {% endset %}
        {% do highwater._run(delete) %}
    {% endif %}
{% endmacro %}
