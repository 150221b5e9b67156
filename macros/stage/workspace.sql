{# A workspace holds the named queries of one load or test. A real one keeps them as scratch
   relations. A dry one writes nothing, and collects them in `ctes`: the only value that grows. #}
{% macro _real_workspace(prefix="") %}
    {{ return({"is_dry": false, "prefix": prefix}) }}
{% endmacro %}


{% macro _dry_workspace() %} {{ return({"is_dry": true, "ctes": []}) }} {% endmacro %}


{# Names a query, and returns what to write after `from`. In a real workspace it is a "table" or a
   "view" if it is given that `form`, and a subquery if not. #}
{% macro _step(workspace, name, sql, form=none) %}
    {% if workspace.is_dry %}
        {% do workspace.ctes.append("hw_" ~ name ~ " as " ~ highwater._subquery(sql)) %}
        {{ return("hw_" ~ name) }}
    {% elif not form %} {{ return(highwater._subquery(sql)) }}
    {% endif %}

    {% set relation = highwater._scratch_name(workspace.prefix ~ name) %}
    {% set form = highwater._engine("scratch_form", form) %}
    {% do highwater._run_soon(highwater._engine("create_scratch", form, relation, sql | trim)) %}
    {% do highwater._clean_up_later("drop " ~ form ~ " if exists " ~ relation) %}
    {{ return(relation) }}
{% endmacro %}


{# A query over a dry workspace's steps, in one piece. #}
{% macro _with_steps(workspace, sql) %}
    {% if workspace.is_dry and workspace.ctes %}
        {{ return("with " ~ workspace.ctes | join(",\n\n") ~ "\n\n" ~ sql | trim) }}
    {% endif %}
    {{ return(sql) }}
{% endmacro %}


{% macro _scratch_name(name) %}
    {% set table = [this.database, this.schema, this.identifier] | join(".") %}
    {% set prefix = "highwater_" ~ local_md5(table)[:10] ~ "_" %}
    {{ return(highwater._engine("scratch_name", prefix ~ name)) }}
{% endmacro %}
