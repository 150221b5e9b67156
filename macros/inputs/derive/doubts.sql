{# `follows` is tested on an input's first change, which may happen to be harmless: a running total
   passes if only its last day has changed. Where the SQL suggests that a change can reach further
   than `by`, it is tested on every run. #}
{# What suggests that, for the load's line, or none. #}
{% macro _doubt_about(follow, changes, outline) %}
    {% set text = highwater._outline_text(outline) %}
    {% for words in ["rollup (", "cube (", "grouping sets", "fetch first", "fetch next"] %}
        {% if " " ~ words ~ " " in text %} {{ return(words | replace(" (", "")) }} {% endif %}
    {% endfor %}
    {% if text.count(" limit ") > text.count(" lateral ") %} {{ return("limit") }} {% endif %}

    {% for partition in highwater._partitions(outline) %}
        {% for column in follow.by if not highwater._is_partitioned_by(partition, column, follow) %}
            {{ return("a window function or distinct on") }}
        {% endfor %}
    {% endfor %}

    {% for column in follow.by if highwater._is_name(column.sql) %}
        {% if highwater._replaces_nulls_in(outline, column.name) %}
            {{ return("the expression for " ~ column.name) }}
        {% endif %}
    {% endfor %}

    {# One NULL in its list makes `not in` fail for every row. #}
    {% if " not in ( " in text and changes.status == "changed" and follow.needed %}
        {% set columns = highwater._named(follow.columns, follow.needed) %}
        {% set nulls = "select 1 from " ~ changes.rows ~ " as changed where " %}
        {% if highwater._has_rows(nulls ~ highwater._any_null(columns)) %}
            {{ return("a NULL under `not in`") }}
        {% endif %}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# The SQL between a follow's input and the model's rows. #}
{% macro _outline_above(run, spec, select, logic, follow) %}
    {% set names = [] %}
    {% for view in logic.upstream if view.kind == "view" and follow.parent %}
        {% if follow.parent.id in highwater._upstream([], view.node) | map(attribute="id") | list %}
            {% do names.append(view.table.identifier) %}
        {% endif %}
    {% endfor %}
    {{ return(highwater._outline_with_views(run, spec, select, logic, names)) }}
{% endmacro %}


{% macro _is_partitioned_by(partition, column, follow) %}
    {% for sql in [column.name, column.sql] + highwater._mentioned(column.sql, follow.needed) %}
        {% if highwater._searchable(sql) in partition %} {{ return(true) }} {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# For each window and each `distinct on`, the expressions that it parts the rows by, without their
   tables' aliases. #}
{% macro _partitions(outline) %}
    {% set partitions = [] %}
    {% for part in outline %}
        {% set opens = part.word == "(" and (
            part.before == "over"
            or (part.before == "as" and part.clause == "window")
            or (part.before == "on" and part.clause == "select")
        ) %}
        {% if opens %}
            {% set rest = outline[loop.index :] %}
            {% do partitions.append(highwater._partition_items(rest, part.depth)) %}
        {% endif %}
    {% endfor %}
    {{ return(partitions) }}
{% endmacro %}


{% macro _partition_items(outline, outer_depth) %}
    {% set items = [[]] %}
    {% for part in outline %}
        {% set is_own = part.depth == outer_depth + 1 %}
        {% if part.depth == outer_depth or (is_own and part.word in ["order", "rows", "range"]) %}
            {% break %}
        {% elif is_own and part.word == "," %} {% do items.append([]) %}
        {% elif part.word not in ["partition", "by", "."] and part.after != "." %}
            {% do items[-1].append(part.word) %}
        {% endif %}
    {% endfor %}

    {% set texts = [] %}
    {% for words in items %}
        {% do texts.append(highwater._searchable(words | join(" "))) %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}


{# Whether the SQL computes a column of this name with coalesce or the like. #}
{% macro _replaces_nulls_in(outline, name) %}
    {% set defined = " as" ~ highwater._searchable(name) %}
    {% set text = highwater._outline_text(outline) | replace('"', "") %}
    {% for before in text.split(defined)[:-1] %}
        {% if highwater._fits(".* (?:(?:coalesce|ifnull|nullif) [(] [^()]* [)]|end)", before) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
