{# The SQL that defines the table: the unfiltered SELECT, and the views and ephemeral models under
   it. The logic has:
     fingerprint  changes with any edit but one of comments, spacing or an ignored column
     outline      of all that SQL; see text/outline.sql
     upstream     what it reads; see dbt/lineage.sql
     views        each with its `name` and `definition` #}
{% macro _logic(run, spec, select) %}
    {% set upstream = highwater._upstream() %}
    {% set views = run.catalog.views if run.catalog
        else highwater._view_definitions(highwater._possible_views(upstream)) %}
    {% set outline = highwater._logic_outline(run, spec, select, views) %}

    {% set settings = [] %}
    {% for call in highwater._marked_calls(select.unfiltered) if call.window == "files" %}
        {% for name, type in call.columns %} {% do settings.extend([name, type]) %} {% endfor %}
        {% do settings.extend([call.encoding, call.decimal or ""]) %}
        {% do settings.extend(call.date_format + call.null_values) %}
        {% for name in ["records", "date_column"] if call[name] %}
            {% do settings.extend([name, call[name]]) %}
        {% endfor %}
    {% endfor %}
    {% for call in spec.follows %}
        {% do settings.extend([call.name, call.since or "", "keep" if spec.frozen else ""]) %}
        {% for column in call.by %}
            {% do settings.extend([column.name | lower, highwater._searchable(column.sql)]) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        "fingerprint": local_md5(highwater._outline_text(outline) ~ settings | join(" ")),
        "outline": outline,
        "upstream": upstream,
        "views": views,
    }) }}
{% endmacro %}


{# The outline with only the views of these names. #}
{% macro _outline_with_views(run, spec, select, logic, names) %}
    {% set views = [] %}
    {% for view in logic.views if view.name | lower in names | map("lower") | list %}
        {% do views.append(view) %}
    {% endfor %}
    {% if views == logic.views %} {{ return(logic.outline) }} {% endif %}
    {{ return(highwater._logic_outline(run, spec, select, views)) }}
{% endmacro %}


{% macro _logic_outline(run, spec, select, views) %}
    {% set own_sql = select.around.before ~ highwater._without_marks(select.unfiltered)
        ~ select.around.after %}
    {% set sql = ([own_sql] + views | map(attribute="definition") | list) | join("\n;\n") %}

    {# A run's own time or id is no edit. #}
    {% set time = run.invoked_at[:10] ~ "[ T]" ~ run.invoked_at[11:19] %}
    {% set of_this_run = "'(?:" ~ invocation_id ~ "|" ~ time ~ "[^']*)'" %}
    {% set outline = highwater._outline(modules.re.sub(of_this_run, " current_timestamp ", sql)) %}
    {% if spec.ignore %} {{ return(highwater._without_columns(outline, spec.ignore)) }} {% endif %}
    {{ return(outline) }}
{% endmacro %}


{# Their definitions are taken from the database. A view's file may have been edited and not yet
   run, or may stay the same while a var or a macro changes the view. A source may be a view too. #}
{% macro _possible_views(upstream) %}
    {% set relations = [] %}
    {% for parent in upstream if parent.kind == "view" or parent.id.startswith("source.") %}
        {% do relations.append(parent.table) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}
