{# A table that highwater keeps beside a model's. `kind` is "ledger", "changes", "absent",
   "unfinished" or "groups". PostgreSQL would cut a name of over 63 bytes short. #}
{% macro _table_beside(table, kind) %}
    {% set own_name, suffix = table.identifier, "__highwater_" ~ kind %}
    {% set hash = local_md5(own_name)[:8] %}
    {% set name = (own_name if own_name | length <= 44 else own_name[:35] ~ "_" ~ hash) ~ suffix %}

    {% set cut_name = highwater._engine("identifier", name) %}
    {% set relation = highwater._table(table.database, table.schema, cut_name) %}
    {% if cut_name == name %} {{ return(relation) }}
    {% elif kind == "ledger" and cut_name != own_name and highwater._exists(relation) %}
        {# A ledger that was stored under the cut name keeps it. #}
        {{ return(relation) }}
    {% endif %}
    {{ return(highwater._table(table.database, table.schema, own_name[:8] ~ "_" ~ hash ~ suffix)) }}
{% endmacro %}


{# That table, or none if it does not exist. #}
{% macro _existing_beside(table, kind) %}
    {% set relation = highwater._table_beside(table, kind) %}
    {{ return(relation if highwater._exists(relation) else none) }}
{% endmacro %}


{# Another process may have loaded the table since dbt listed the schema, and read the log. #}
{% macro _catch_up(table) %}
    {% do highwater._forget_last_load(highwater._logged_name(table)) %}
    {% set relations = [table] %}
    {% for kind in ["ledger", "changes", "absent"] %}
        {% do relations.append(highwater._table_beside(table, kind)) %}
    {% endfor %}
    {% do highwater._engine("refresh_cache", relations) %}
{% endmacro %}
