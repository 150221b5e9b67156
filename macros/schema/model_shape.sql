{# The shape of one load. Beside what _shape gives, it has the columns that the SELECT `offered`,
   and those that are `unfilled`: the stored rows have yet to be given them. #}
{% macro _model_shape(load) %}
    {% set run, state, plan = load.run, load.state, load.plan %}
    {% set query %}
        {{ run.prelude }}
        select * from {{ highwater._subquery(load.reading.whole_sql) }} as model_rows
    {% endset %}
    {% set known = run.catalog.offered if run.catalog and plan.reads != "everything" else none %}
    {% set offered = run.assumed_columns or known or highwater._engine("describe", query) %}
    {% set table = none if run.is_unit_test else run.table %}
    {% set reads_files = load.select.reads_files %}
    {% set shape = highwater._shape(load.spec, offered, state.columns, table, reads_files) %}
    {% if load.survey.follows and (plan.reads == "everything" or load.survey.may_be_edited) %}
        {% do highwater._check_group_columns(load.survey.follows, shape) %}
    {% endif %}
    {% if load.spec.frozen and plan.reads == "everything" and not run.is_dry %}
        {% do highwater._check_frozen(load.spec.frozen, shape, load.reading.whole_sql) %}
    {% endif %}

    {% set fills = run.table and (plan.reads == "everything" or not run.options.skip_reconcile) %}
    {% set unfilled = highwater._unfilled(shape, state.last) if fills else [] %}
    {% if plan.snapshot and plan.snapshot.is_replay %}
        {% set shape = dict(shape, current=highwater._valid_at(plan.snapshot.time)) %}
    {% endif %}
    {{ return(dict(shape, offered=offered, unfilled=unfilled)) }}
{% endmacro %}


{# The log knows of a column that was dropped and came back, and of one added by a run that died. #}
{% macro _unfilled(shape, last) %}
    {% set filled = shape.selected | selectattr("stored") | list %}
    {% if last and last.filled is not none %}
        {% set filled = highwater._named(filled, last.filled) %}
    {% endif %}
    {{ return(highwater._without(shape.selected, filled)) }}
{% endmacro %}


{# dbt would find these only after highwater has altered the table, or not at all. #}
{% macro _check_declared_schema(run, shape) %}
    {% if run.contract is not none %}
        {% for column in shape.table_columns if column.name | lower not in run.contract %}
            {% call highwater._refuse() %}
                its contract lacks {{ column.name }} ({{ column.type }}). Declare it: the table
                keeps highwater's own columns, and those that the SELECT has dropped until you drop
                them from the table.
            {% endcall %}
        {% endfor %}
    {% endif %}

    {% if run.table and run.fails_on_schema_change %}
        {% for column in shape.columns if not column.source or column.stored != column.type %}
            {% call highwater._refuse() %}
                the column {{ column.name }} was added, dropped or widened, and on_schema_change is
                'fail'. Set it to 'append_new_columns' to let highwater follow the change.
            {% endcall %}
        {% endfor %}
    {% endif %}
{% endmacro %}
