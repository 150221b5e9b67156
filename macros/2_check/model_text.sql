{# Parse time: mistakes that only the model's text shows. `sql` is its SELECT on an incremental run. #}
{% macro _check_model_text(probe, sql) %}
    {% set re, problems = modules.re, [] %}
    {% set code = re.sub('(?s)\\{#.*?#\\}', '', model.raw_code) %}

    {% if probe.reads_files and probe.windows %}
        {% do problems.append("it has two windows. since_watermark would drop the rows of a late file, which would then count as loaded: use changed_files alone.") %}
    {% endif %}
    {% if re.search('\\b(load_relation|load_cached_relation|get_relation)\\s*\\([^)]*\\bthis\\b', code) %}
        {% do problems.append("it asks whether its own table exists. A reconcile could not lift such a filter, and would take rows for deleted: use is_incremental().") %}
    {% endif %}
    {% if re.search('(?s)\\bcall highwater\\..*\\bconfig\\([^}]*hook.*\\bendcall\\b', code) %}
        {% do problems.append("a hook is set inside the call block, and would run twice. Move config() above the block.") %}
    {% endif %}
    {% if probe.windows and highwater._sums_a_window(probe.windows[0].column, highwater._without_comments(sql) | lower) %}
        {% do problems.append(
            "it filters rows by the watermark and then totals them, so each total would count only the window. "
            ~ "Filter the groups: having {{ highwater.since_watermark('max(" ~ probe.windows[0].column ~ ")') }}."
        ) %}
    {% endif %}
    {% do highwater._refuse_any(problems) %}
{% endmacro %}


{# Whether the window's own SELECT goes on to group by something other than the window's column. #}
{% macro _sums_a_window(column, sql) %}
    {% set re, rest = modules.re, namespace(text=sql.partition("'window' = 'window'")[2]) %}
    {% for depth in range(10) %}
        {% set rest.text = re.sub('\\([^()]*\\)', ' ', rest.text) %}
    {% endfor %}
    {{ return(
        re.search('\\bgroup\\s+by\\b', re.split('\\)|\\bunion\\b', rest.text)[0])
        and re.search('\\bmax\\(\\s*' ~ re.escape(column | lower) ~ '\\s*\\)', sql)
        and re.search('\\b(count|sum|avg)\\s*\\(', sql)
    ) }}
{% endmacro %}
