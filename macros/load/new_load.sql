{# One load's state: the writer's arguments, then what each step finds.
   A live load stages, checks and writes; any other only composes a query. #}
{% macro _load_state(spec, name, relation, merge_key, live=false) %}
    {{ return(namespace(
        spec,
        model=name,
        relation=highwater._relation_name(relation),
        merge_key=highwater._names(merge_key),
        key_names=spec.get('key', highwater._names(merge_key)),
        live=live,
        started_at=highwater._now(),
        target=none,
        replaced=none,
        prelude='',
        steps=[],
        columns=[],
        scratch=[],
        files=[],
        notes=[],
        counts={},
        options={},
        last=none,
        stamp=none,
        watermark=none,
        next_watermark=none
    )) }}
{% endmacro %}


{# `target` is the table to merge into, and `replaced` one that a full refresh is about to drop. #}
{% macro _new_load(live) %}
    {% set load = highwater._load_state(model.config.meta.highwater, model.name, this, config.get('unique_key'), live) %}
    {% do highwater._check_config(load) %}
    {% set load.options, load.trial = highwater._run_options(), highwater._is_trial() %}

    {% set existing = adapter.get_relation(this.database, this.schema, this.identifier) %}
    {% if existing is not none and existing.is_table %}
        {% if should_full_refresh() %}
            {% do highwater._check_full_refresh(load) %}
            {% set load.replaced = this %}
        {% else %}
            {% set load.target = this %}
        {% endif %}
    {% endif %}
    {{ return(load) }}
{% endmacro %}


{% macro _is_trial() %}
    {{ return(flags.EMPTY or invocation_args_dict.get('sample') is not none) }}
{% endmacro %}


{# The zone-less UTC wall clock. #}
{% macro _now() %}
    {{ return(modules.datetime.datetime.now(modules.pytz.utc).replace(tzinfo=none)) }}
{% endmacro %}


{# The log's name for a table. The target's own database is left out, so that it can be renamed. #}
{% macro _relation_name(relation) %}
    {{ return((relation.database ~ '.' if relation.database != target.database else '') ~ relation.schema ~ '.' ~ relation.identifier) }}
{% endmacro %}
