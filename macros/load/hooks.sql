{# The pre-hook runs the load, and points the model's compiled SQL at the rows left to write. #}
{% macro _before_merge() %}
    {% set compiled = highwater._take_over("compiled model") %}
    {% if not compiled %} {{ return("") }} {% endif %}

    {% set around = highwater._compiled_around(compiled.sql) %}
    {% if not around %}
        {# dbt would apply it to the staged rows, and no reconcile could lift a filter in it. #}
        {% call highwater._refuse() %}
            it has SQL outside its call block, or several such blocks.
            Put the whole SELECT, with its CTEs, inside one.
        {% endcall %}
    {% endif %}
    {% set select = highwater._select(compiled.selects, compiled.spec, around) %}

    {% do highwater._open_sql_header() %}
    {% set run = dict(highwater._real_run(compiled.spec), text_hash=compiled.text_hash) %}
    {% if run.is_trial and run.table %}
        {% set look = {"outcome": {"rows": highwater._no_rows(run), "entry": none}} %}
    {% else %}
        {% set run = dict(run, catalog=highwater._read_catalog(run, select)) %}
        {% set look = highwater._look_for_work(run, compiled.spec, select) %}
    {% endif %}
    {# Where nothing is written, it is enough to know whether there may be a transaction. #}
    {% set has_transaction = highwater._may_have_transaction() if look.outcome
        else highwater._engine("has_transaction") %}
    {% set run = dict(run, has_transaction=has_transaction, batch=look.get("batch", none)) %}
    {% set outcome = look.outcome or highwater._load(run, compiled.spec, select) %}

    {% if compiled.reads_writes %}
        {% do highwater._step(highwater._real_workspace(), "writes", outcome.rows, "view") %}
    {% endif %}
    {% do highwater._send_queued() %}
    {% do highwater._hand_over("outcome", dict(outcome, run=run)) %}
    {{ return("") }}
{% endmacro %}


{# The post-hook logs the load. In a transaction, the log commits or rolls back with the rows. #}
{% macro _after_merge() %}
    {% set outcome = highwater._take_over("outcome") %}
    {% if not outcome %} {{ return("") }} {% endif %}

    {% if outcome.entry and not outcome.run.is_empty %}
        {% for expression in outcome.indexes %}
            {% do highwater._engine("create_index", this, expression) %}
        {% endfor %}
        {# One transaction cannot write to two databases. #}
        {% set is_apart = outcome.run.has_transaction and this.database != target.database %}
        {% if is_apart %} {% do highwater._commit() %} {% endif %}
        {% do highwater._write_log(outcome.entry) %}
        {% set marker = highwater._existing_beside(this, "unfinished") %}
        {% if marker %}
            {% if is_apart %} {% do highwater._commit() %} {% endif %}
            {% do highwater._drop_beside(marker) %}
        {% endif %}
        {% do highwater._hand_over("logged entry", outcome.entry) %}
    {% else %}
        {% do log("highwater: " ~ outcome.run.model ~ " trial run: nothing loaded", info=true) %}
    {% endif %}

    {% do highwater._clean_up() %}
    {% do highwater._close_sql_header() %}
    {% if not outcome.run.has_transaction %} {% do highwater._after_commit() %} {% endif %}
    {{ return("") }}
{% endmacro %}


{# The line waits for the commit, so that it never claims rows that were rolled back. #}
{% macro _after_commit() %}
    {% set entry = highwater._take_over("logged entry") %}
    {% if entry %} {% do highwater._print_load(entry) %} {% endif %}
    {{ return("") }}
{% endmacro %}
