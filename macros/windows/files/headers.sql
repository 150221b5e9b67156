{# Publishers add columns over time, so a file may lack declared columns, and may have others. But
   with both at once, one may be the other misspelled or renamed. #}
{# The `known` headers and those of these layouts, each with its `names` and its first `path`. #}
{% macro _headers_seen(known, layouts) %}
    {% set headers = known | list %}
    {% for layout in layouts if not layout.is_sparse %}
        {% set names = highwater._header_names(layout) %}
        {% if names not in headers | map(attribute="names") | list %}
            {% do headers.append({"names": names, "path": layout.paths[0]}) %}
        {% endif %}
    {% endfor %}
    {{ return(headers) }}
{% endmacro %}


{% macro _header_names(layout) %}
    {{ return(highwater._match_names(layout.fields | map(attribute="name") | select)) }}
{% endmacro %}


{% macro _check_header(layout, declared, folders, headers) %}
    {% set found = highwater._header_names(layout) %}
    {% set in_folders = highwater._match_names(folders | map(attribute="name")) %}
    {% set unknown = found | reject("in", declared) | list %}
    {% set file %}
        {{ layout.paths[0] }}
        {% if layout.paths[1:] %} (and {{ layout.paths | length - 1 }} more) {% endif %}
    {% endset %}

    {% if unknown and unknown == found %}
        {% do highwater._refuse_headless(file, declared) %}
    {% endif %}

    {% for name in declared if unknown and name not in found + in_folders %}
        {% set suspects = highwater._similar_names(name, unknown) if layout.is_sparse
            else highwater._possible_spellings(name, unknown, layout.paths[-1], headers) %}
        {% if suspects %} {% do highwater._refuse_renamed(file, name, suspects) %} {% endif %}
    {% endfor %}
{% endmacro %}


{# JSON may leave out any key. But if every earlier file had it, a key that none had may be its new
   name. Returns `known` brought up to date: the keys that `some` files have and that `all` do, and
   the `first` path that was looked at. #}
{% macro _check_keys(layout, declared, known) %}
    {% set query %}
        with files as (
            select _file, list(distinct name order by name) as names
            from (select _file, unnest(json_keys(json)) as name from {{ layout.relation }})
            group by _file
        )

        select min(_file) as path, to_json(names)::varchar as names
        from files
        group by files.names
        order by path
    {% endset %}
    {% set keys = namespace(some=known.get("some", []), all=known.get("all", [])) %}
    {% set files = highwater._query(query) %}
    {% set first = known.get("first") or (files[0].path if files else "") %}
    {% for file in files %}
        {% set names = highwater._match_names(fromjson(file.names)) %}
        {% set new = names | reject("in", keys.some) | list %}
        {# A file that sorts before the first one may predate a key. #}
        {% set suspects = new | reject("in", declared) | list if file.path >= first else [] %}
        {% for name in declared if suspects and name in keys.all and name not in names %}
            {% do highwater._refuse_renamed(file.path, name, suspects) %}
        {% endfor %}
        {% set keys.all = keys.all | select("in", names) | list if keys.some else names %}
        {% set keys.some = keys.some + new %}
    {% endfor %}
    {{ return({"some": keys.some, "all": keys.all, "first": first}) }}
{% endmacro %}


{% macro _refuse_renamed(file, name, suspects) %}
    {% set listed = suspects[:10] | join(", ") %}
    {% call highwater._refuse(values=listed) %}
        {{ file }} lacks {{ name }} but has {{ listed }}, which may be the same column renamed. If
        so, correct the file or `columns`. If it is another column, declare it in `columns` too.
    {% endcall %}
{% endmacro %}


{# Those of a file's `unknown` names that may be the column that it lacks. A name that some file has
   beside that column is not. Nor is an unlike name in a file from before the column was added. #}
{% macro _possible_spellings(name, unknown, path, headers) %}
    {% set beside, first_paths = [], [] %}
    {% for header in headers if name in header.names %}
        {% do beside.extend(header.names) %} {% do first_paths.append(header.path) %}
    {% endfor %}
    {% set strangers = unknown | reject("in", beside) | list %}
    {% if not (strangers and first_paths) or path > first_paths | min %}
        {{ return(strangers) }}
    {% endif %}
    {{ return(highwater._similar_names(name, strangers)) }}
{% endmacro %}


{% macro _similar_names(name, strangers) %}
    {% set query %}
        select stranger
        from unnest({{ highwater._text_list(strangers) }}) as strangers (stranger)
        where jaro_winkler_similarity(stranger, {{ highwater._literal(name) }}) > 0.9
    {% endset %}
    {{ return(highwater._query(query) | map(attribute="stranger") | list) }}
{% endmacro %}


{% macro _refuse_headless(file, declared) %}
    {% call highwater._refuse() %}
        {{ file }} names none of the declared columns ({{ declared | list | join(", ") }}).
        They must be a CSV file's header, or the keys of each JSON object. Correct the file,
        `columns` or `encoding`. If the objects are in a list inside another, name it in `records`.
    {% endcall %}
{% endmacro %}
