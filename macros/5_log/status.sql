{% macro status() %}
    {% set loads = highwater._query(highwater._latest_loads() ~ ' order by relation') if highwater._exists(highwater.load_log()) else [] %}
    {% if not loads %}
        {% do print('highwater has logged no loads in ' ~ highwater.load_log() ~ '. Run `dbt build` first.') %}
        {{ return(none) }}
    {% endif %}

    {% set lateness = {} %}
    {% for row in highwater._query('select relation, watermark_column, max(max_lateness) as worst from ' ~ highwater.load_log() ~ ' group by 1, 2') %}
        {% do lateness.update({(row.relation, row.watermark_column): row.worst}) %}
    {% endfor %}
    {% set specs = {} %}
    {% for node in graph.nodes.values() if node.config.meta.highwater %}
        {% do specs.update({highwater._relation_name(highwater._node_relation(node)): node.config.meta.highwater}) %}
    {% endfor %}

    {% for last in loads %}
        {% set lines = highwater._status_lines(last, specs.get(last.relation), lateness[(last.relation, last.watermark_column)]) %}
        {% do print(last.model ~ ' (' ~ last.relation ~ ')') %}
        {% for label, text in lines.items() %}
            {% do print('  {:<20}{}'.format(label, text)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _status_lines(last, spec, lateness) %}
    {% set clock = '{:%Y-%m-%d %H:%M:%S} UTC' %}
    {% set lines = {
        'watermark': (last.watermark_column or 'snapshot') ~ ' = ' ~ last.watermark_after if last.watermark_after is not none else 'none',
        'last load': clock.format(last.started_at) ~ ', {}: {:,} read, {:,} inserted, {:,} updated, {:,} deleted'.format(
            last.mode, last.rows_read, last.rows_inserted, last.rows_updated, last.rows_deleted
        ),
    } %}

    {% if last.writer not in ['history', 'delta_load'] %}
        {% set due = last.reconciled_at + modules.datetime.timedelta(seconds=spec.period) if spec and spec.period is not none else none %}
        {% do lines.update({
            'last reconcile': clock.format(last.reconciled_at) if last.whole_reads else 'none',
            'next reconcile': 'none: the project has no such model now' if not spec
                else 'every run' if highwater._is_hash_diff(spec)
                else 'never' if due is none
                else 'due now' if due <= highwater._now()
                else clock.format(due),
        }) %}
    {% endif %}
    {% if last.lookback is not none %}
        {% do lines.update({'suggested lookback': 'no late row seen' if lateness is none
            else 'the present one has been enough; ' ~ highwater._lookback_for(lateness, last.watermark_type) ~ ' would do' if lateness < last.lookback
            else highwater._lookback_for(lateness, last.watermark_type) ~ ', which is longer than the present one'
        }) %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}
