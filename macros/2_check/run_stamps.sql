{# A column that the SELECT fills with this run's own time or id would make every row differ in
   every run. One that an earlier model stamped in this run is ordinary data. #}
{% macro _check_run_stamps(load, changes) %}
    {% set run_second = (run_started_at | string)[:19] %}
    {% set suspects = {} %}

    {% for column in load.compared if column not in load.key + load.order %}
        {% set value, tests = 'min(' ~ column.quoted ~ ')', [] %}
        {% if column.kind in ['timestamp', 'timestamptz'] and highwater._engine_has('transactions') %}
            {% do tests.append(value ~ " in (current_timestamp, localtimestamp) or " ~ value ~ " = current_timestamp at time zone 'UTC'") %}
        {% elif column.kind in ['timestamp', 'timestamptz'] %}
            {% set stamp = {'type': column.kind} %}
            {% do tests.append(value ~ ' between ' ~ highwater._stamp_literal(stamp, load.started_at) ~ ' and ' ~ highwater._stamp_literal(stamp, highwater._now())) %}
        {% endif %}
        {% for text in [invocation_id, run_second] if text in load.body and column.kind in ['text', 'timestamp', 'timestamptz'] %}
            {% do tests.append(highwater._engine('text', value, column) ~ " like '" ~ text ~ "%'") %}
        {% endfor %}
        {% do suspects.update({column.name: tests | join(' or ')}) if tests %}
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
    {% set found = highwater._query(query)[0].items() | selectattr(1) | map('first') | list %}
    {% if found %}
        {% do highwater._refuse(
            found | join(', ') ~ " holds the time or id of this run, so every run would rewrite every row that it reads. "
            ~ "To store it without comparing it, give the writer ignore=" ~ (load.ignore + found) ~ "."
        ) %}
    {% endif %}
{% endmacro %}
