{# The user's SELECT for this load's window, as a query that runs on its own. #}
{% macro _read_model(load) %}
    {% set load.files = [] %}
    {% set body = highwater._render_as(load, not load.whole or load.keeps_state) %}
    {% set load.body = body %}

    {% if load.whole and load.target and not (load.unit_test or load.keeps_state) and highwater._reads_itself(body) %}
        {% do highwater._refuse(
            "this run must read the whole source, but the SELECT still reads the model's own table, so rows that it "
            ~ "filters out would pass for deleted. Put that part inside {% if is_incremental() %}."
        ) %}
    {% endif %}

    {% set body = highwater._standalone(body) if load.running else body %}
    {% set no_rows = load.idle or (load.trial and (flags.EMPTY or load.writer == 'history')) %}
    {{ return('select * from (\n' ~ body ~ '\n) as model_rows where false' if no_rows else body) }}
{% endmacro %}


{% macro _reads_itself(body) %}
    {{ return(modules.re.search(modules.re.escape(this | string) ~ '(?!\\w)', highwater._without_comments(body)) is not none) }}
{% endmacro %}


{# The SELECT with the CTEs of its ephemeral parents. #}
{% macro _standalone(body) %}
    {% set ctes = model.extra_ctes | join(', ', attribute='sql') %}
    {{ return('with ' ~ ctes ~ ' select * from (\n' ~ body ~ '\n) as model_rows' if ctes else body) }}
{% endmacro %}


{% macro _parents() %}
    {% set parents = [] %}
    {% for id in model.depends_on.nodes if id in graph.nodes %}
        {% do parents.append(graph.nodes[id]) %}
    {% endfor %}
    {{ return(parents) }}
{% endmacro %}


{# dbt compiles an ephemeral parent only if the model refers to it, and the pre-hook needs its SQL. #}
{% macro _require_ephemeral_parents() %}
    {% for parent in highwater._parents() if parent.config.materialized == 'ephemeral' %}
        {% do builtins.ref(parent.package_name, parent.name, version=parent.get('version')) %}
    {% endfor %}
{% endmacro %}
