{# Prints the counts, a few keys of each status and the repair. Returns whether anything differs. #}
{% macro _report_differences(load, differences, expected, stored) %}
    {% set key = load.key or load.compared[:4] %}
    {% set query %}
        select * from (
            select
                {{ highwater._list(key) }}, _status,
                count(*) over (partition by _status) as _hw_total,
                row_number() over (partition by _status order by {{ key[0].quoted }}) as _hw_place
            from {{ differences }}
        ) as numbered
        where _hw_place <= 5
        order by _hw_place
    {% endset %}
    {% set rows = highwater._query(highwater._with_steps(load, query)) %}
    {% if not rows %}
        {{ return(false) }}
    {% endif %}

    {% set lines, labels = [], {'missing': 'missing', 'different': 'different', 'doubled': 'doubled', 'deleted': 'deleted at the source'} %}
    {% for status, label in labels.items() %}
        {% set found, keys = rows | selectattr('_status', '==', status) | list, [] %}
        {% for row in found %}
            {% do keys.append(highwater._show_row(dict((row.items() | list)[:key | length]))) %}
        {% endfor %}
        {% if found %}
            {% set total = found[0]['_hw_total'] %}
            {% do lines.append('  {:,} {}{}: {}{}'.format(
                total, label, ' in ' ~ highwater._differing_columns(load, expected, stored) if status == 'different' else '',
                keys | join(', '), ' and more' if total > found | length else ''
            )) %}
        {% endif %}
    {% endfor %}

    {% set select = 'dbt run --select ' ~ load.model %}
    {% set repair = select if load.writer == 'history' or (highwater._is_hash_diff(load) and not load.is_stock)
        else select ~ ' --full-refresh' if load.is_stock or load.writer == 'reload'
        else highwater._reconcile_command(load.model) ~ (', or: ' ~ select ~ ' --full-refresh' if load.rebuildable else '') %}
    {% do log('highwater: ' ~ load.model ~ ' differs from its source.\n' ~ lines | join('\n') ~ '\n  To repair it: ' ~ repair, info=true) %}
    {{ return(true) }}
{% endmacro %}


{% macro _differing_columns(load, expected, stored) %}
    {% set query %}
        select
        {%- for column in load.compared %}
            bool_or({{ highwater._differ([column], 'expected', 'stored') }}) as {{ column.quoted }}{{ ',' if not loop.last }}
        {%- endfor %}
        from {{ expected }} as expected
        join {{ stored }} as stored on {{ highwater._equal(load.key, 'stored', 'expected') }}
    {% endset %}
    {{ return(highwater._query(highwater._with_steps(load, query))[0].items() | selectattr(1) | map('first') | join(', ')) }}
{% endmacro %}
