{# A load that only compares: the tested model's own rules, on the columns that it shares with `source`. #}
{% macro _comparison(table, source) %}
    {% set node = graph.nodes.get(model.attached_node) %}
    {% if not node %}
        {% do highwater._refuse("matches_source tests a model. Put it on the model, and name the other table in `source`.") %}
    {% elif '__dbt__cte__' in source ~ table %}
        {% do highwater._refuse("matches_source cannot read an ephemeral model, as it must ask for its columns. Materialize it as a view.") %}
    {% endif %}

    {% set spec = node.config.meta.highwater or {'writer': 'upsert', 'deletes': 'hard', 'ignore': [], 'filtered': true, 'is_stock': true} %}
    {% set load = highwater._load_state(spec, highwater._model_name(node), highwater._node_relation(node), node.config.unique_key) %}
    {% set load.target, load.last = table, highwater._last_load(load.relation) %}
    {% set load.source = '(select * from ' ~ source ~ ' where ' ~ config.get('where') ~ ') as filtered' if config.get('where') else source %}

    {% set offered = highwater._engine('describe', 'select * from ' ~ load.source) %}
    {% set stored = highwater._engine('describe', 'select * from ' ~ table) %}
    {% set in_source = offered | map(attribute='name') | map('lower') | list %}
    {% set in_table = stored | map(attribute='name') | map('lower') | list %}
    {% if load.last and load.last.definition and not load.is_stock %}
        {# Not the columns that the model has dropped. #}
        {% set in_table = in_table | select('in', fromjson(load.last.model_columns) + ['_deleted_at']) | list %}
    {% endif %}
    {% set load.is_feed = load.operation and load.operation[0] | lower in in_source %}
    {% set instructions = highwater._instructions(load) if load.is_feed else [] %}
    {% set own = highwater._bookkeeping(load, in_source, in_table) %}

    {% set load.offered, load.stored_columns, load.unshared = [], [], [] %}
    {% set ignored = load.ignore | map('lower') | list %}
    {% for column in offered if column.name | lower in in_table + instructions and column.name | lower not in own %}
        {% do load.offered.append(column) %}
    {% endfor %}
    {% for column in stored %}
        {% if (column.name | lower in in_source and column.name | lower in in_table) or column.name in own %}
            {% do load.stored_columns.append(column) %}
        {% elif column.name | lower in in_table and column.name | lower not in ignored and load.writer != 'apply_changes' %}
            {% do load.unshared.append(column.name) %}
        {% endif %}
    {% endfor %}

    {# The source may lack columns that the model computes. #}
    {% set load.ignore = ignored | select('in', in_source) | select('in', in_table) | list %}
    {% set load.version = (load.version or []) | map('lower') | select('in', in_source) | list %}
    {% set load.sequence = load.sequence if load.is_feed else [] %}
    {% do context.update({'highwater_hint': "Here, give matches_source a view that selects what the model does."}) %}
    {% do highwater._assign_columns(load) %}
    {% do context.update({'highwater_hint': none}) %}
    {% if not load.compared %}
        {% do highwater._refuse(load.model ~ " and " ~ source ~ " have no column in common.") %}
    {% elif load.unshared %}
        {% do log('highwater: ' ~ load.model ~ ' has columns that its source lacks, which are not compared: ' ~ load.unshared | join(', '), info=true) %}
    {% endif %}
    {{ return(load) }}
{% endmacro %}


{# The source's rows or, if it is the model's change feed, the rows that its events leave. #}
{% macro _expected_rows(load) %}
    {% set body = 'select * from ' ~ load.source %}
    {% if not load.is_feed %}
        {{ return(highwater._read_batch(load, body)) }}
    {% endif %}

    {% set load.stamp = highwater._find_stamp(load, load.columns, '(' ~ body ~ ')') if load.window else none %}
    {% set events = highwater._read_events(load, body) %}
    {% set latest = highwater._fold_events(load, highwater._known_events(load, events, events, none, none)) %}
    {{ return(highwater._step(load, 'applied', 'select * from ' ~ latest ~ ' where not _hw_gone')) }}
{% endmacro %}
