{# A column that holds this run's own time or id would make every row differ in every run. #}
{% macro _check_run_stamps(load, changes) %}
    {% set start = run_started_at.astimezone(modules.pytz.utc).replace(tzinfo=none) %}
    {% set texts = [invocation_id, run_started_at | string] | select('in', load.body) | list %}
    {% set suspects = {} %}

    {% for column in load.compared if column not in load.key + load.order %}
        {% set value = 'min(' ~ column.quoted ~ ')' %}
        {% if column.kind in ['timestamp', 'timestamptz'] %}
            {% set stamp = {'type': column.kind} %}
            {% do suspects.update({column.name:
                value ~ ' between ' ~ highwater._stamp_literal(stamp, start) ~ ' and ' ~ highwater._stamp_literal(stamp, highwater._now())
                ~ ' or ' ~ value ~ ' in (localtimestamp, ' ~ highwater._stamp_literal(stamp, start.replace(microsecond=0)) ~ ')'
            }) %}
        {% elif column.kind == 'text' and texts %}
            {% do suspects.update({column.name: value ~ " in ('" ~ texts | join("', '") ~ "')"}) %}
        {% endif %}
    {% endfor %}
    {% if not suspects %}
        {{ return(none) }}
    {% endif %}

    {% set query %}
        select {% for name, condition in suspects.items() %}{% set quoted = adapter.quote(name) %}
            count({{ quoted }}) = count(*) and min({{ quoted }}) = max({{ quoted }}) and ({{ condition }}) as {{ quoted }}{{ ',' if not loop.last }}
        {%- endfor %}
        from {{ changes }} where _hw_action in ('insert', 'update')
    {% endset %}
    {% set found = highwater._rows(query)[0].items() | selectattr(1) | map('first') | list %}
    {% if found %}
        {% do highwater._refuse(
            found | join(', ') ~ " holds the time or id of this run, so every run would rewrite every row that it reads. "
            ~ "To store it without comparing it, give the writer ignore=" ~ (load.ignore + found) ~ "."
        ) %}
    {% endif %}
{% endmacro %}
