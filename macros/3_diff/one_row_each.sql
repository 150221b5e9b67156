{# The batch, checked, with one row for each key. #}
{% macro _latest_rows(load, batch) %}
    {% do highwater._check_batch(load, batch, load.key) %}
    {{ return(highwater._deduplicate(load, batch) if load.has_repeats else batch) }}
{% endmacro %}


{% macro _deduplicate(load, batch) %}
    {% if load.running %}
        {% do highwater._check_conflicts(
            '(' ~ highwater._newest(load, batch, ties=true) ~ ')', load.key + load.order | reject('in', load.key) | list, load.compared,
            "Correct them at the source, or " ~ ("add a column that tells them apart to `version`, which takes a list." if load.order
                else "name the column that tells the newer one in `version`.")
        ) %}
    {% endif %}
    {{ return(highwater._step(load, 'latest', highwater._newest(load, batch))) }}
{% endmacro %}


{# The stored rows that meet `condition`. Only a whole read looks for doubled keys. #}
{% macro _stored_state(load, condition, form=none) %}
    {% if not load.target %}
        {{ return(none) }}
    {% elif load.running and (load.adopting or load.rekeyed) %}
        {% do highwater._check_stored_keys(load) %}
    {% endif %}

    {% set rows = '(' ~ highwater._stored_rows(load, condition) ~ ') as in_scope' %}
    {% if load.whole %}
        {{ return(highwater._step(load, 'stored', highwater._undoubled(load, rows), 'table')) }}
    {% endif %}
    {{ return(highwater._step(load, 'stored', 'select *, false as _hw_doubled from ' ~ rows, form)) }}
{% endmacro %}


{% macro _undoubled(load, rows) %}
    {{ return(highwater._newest(load,
        '(select *, count(*) over (partition by ' ~ highwater._list(load.key) ~ ') > 1 as _hw_doubled from ' ~ rows
        ~ ' where not ' ~ highwater._any_null(load.key) ~ ')'
    )) }}
{% endmacro %}


{# The rows of `relation` that come first for their key. `ties` keeps all that share that place. #}
{% macro _newest(load, relation, ties=false) -%}
    select * from (
        select *, {{ 'rank' if ties else 'row_number' }}() over (
            partition by {{ highwater._list(load.key) }}
            {%- if load.order %} order by {{ highwater._list(load.order, suffix=' desc nulls last') }}{% endif %}
        ) as _hw_place
        from {{ relation }} as candidates
    ) as ranked
    where _hw_place = 1
{%- endmacro %}
