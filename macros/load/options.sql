{% macro _no_options() %}
    {{ return({
        "full_refresh": false,
        "reconcile": false,
        "skip_reconcile": false,
        "allow_mass_delete": false,
        "as_of": none,
        "backfill": none,
    }) }}
{% endmacro %}


{# What the command line asks of this run. #}
{% macro _options() %}
    {% set as_of, backfill = var("highwater_as_of", none), var("highwater_backfill", none) %}
    {% set reconcile = highwater._switch("highwater_reconcile") %}
    {% set skip_reconcile = highwater._switch("highwater_skip_reconcile") %}
    {% call highwater._refuse_any() %}
        {% if reconcile and backfill is not none %}
            highwater_backfill and highwater_reconcile are both set.
            A reconcile reads every range: give one of them.
        {% elif reconcile and skip_reconcile %}
            highwater_skip_reconcile and highwater_reconcile are both set. Give one of them.
        {% endif %}
    {% endcall %}

    {{ return({
        "full_refresh": highwater._command_flags().full_refresh,
        "reconcile": reconcile,
        "skip_reconcile": skip_reconcile,
        "allow_mass_delete": highwater._switch("highwater_allow_mass_delete"),
        "as_of": none if as_of is none else highwater._parse_time(as_of, "the var highwater_as_of"),
        "backfill": none if backfill is none else highwater._backfill_range(backfill),
    }) }}
{% endmacro %}


{% macro _switch(name, default=false) %}
    {% set value = var(name, default) | string | lower %}
    {% if value not in ["true", "false"] %}
        {% do highwater._refuse("the var " ~ name ~ " is " ~ value ~ ". Give true or false.") %}
    {% endif %}
    {{ return(value == "true") }}
{% endmacro %}


{# `start` and `end` are ids, or times as the user wrote them: only the column knows their zone. #}
{% macro _backfill_range(bounds) %}
    {% if bounds is not mapping or bounds | list | sort != ["from", "until"] %}
        {% call highwater._refuse() %}
            the var highwater_backfill is {{ bounds }}.
            Give both ends of the range: {from: '2024-01-01', until: '2024-01-08'}.
        {% endcall %}
    {% endif %}

    {% set start, end = bounds["from"], bounds["until"] %}
    {% if highwater._fits("-?\\d+", start) and highwater._fits("-?\\d+", end) %}
        {% set range = {"start": start | int, "end": end | int, "counts_ids": true} %}
        {% set is_empty = range.start >= range.end %}
    {% else %}
        {% set range = {"start": start, "end": end, "counts_ids": false} %}
        {% set utc_start = highwater._parse_time(start, "highwater_backfill's `from`") %}
        {% set is_empty = utc_start >= highwater._parse_time(end, "highwater_backfill's `until`") %}
    {% endif %}

    {% if is_empty %}
        {% call highwater._refuse() %}
            highwater_backfill runs from {{ start }} until {{ end }}, which is empty.
            `until` is not part of the range, and must be the later.
        {% endcall %}
    {% endif %}
    {{ return(range) }}
{% endmacro %}
