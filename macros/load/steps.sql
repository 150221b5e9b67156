{# Names a query, and returns what to write after `from`. A dry run makes it a CTE. A running load
   makes it a scratch table or view if it is given a `form`, and a subquery if not. #}
{% macro _step(load, name, sql, form=none) %}
    {% if not load.running %}
        {% do load.steps.append('hw_' ~ name ~ ' as (\n    ' ~ sql | trim ~ '\n)') %}
        {{ return('hw_' ~ name) }}
    {% elif form %}
        {{ return(highwater._create_scratch(load, form, name, sql)) }}
    {% endif %}
    {{ return('(' ~ sql ~ '\n)') }}
{% endmacro %}


{% macro _with_steps(load, sql) %}
    {{ return(('with ' ~ load.steps | join(',\n\n') ~ '\n\n' if load.steps else '') ~ sql) }}
{% endmacro %}


{% macro _scratch_name(name) %}
    {{ return(highwater._engine('scratch_name', 'highwater_' ~ local_md5(this | string)[:10] ~ '_' ~ name)) }}
{% endmacro %}


{% macro _create_scratch(load, form, name, sql) %}
    {% set relation = highwater._scratch_name(name) %}
    {% do highwater._run(highwater._engine('create_scratch', form, relation, sql)) %}
    {% do load.scratch.append('drop ' ~ form ~ ' if exists ' ~ relation) %}
    {{ return(relation) }}
{% endmacro %}


{% macro _drop_scratch(load) %}
    {% if load.scratch %}
        {% do highwater._run(load.scratch | reverse | join('; ')) %}
    {% endif %}
{% endmacro %}
