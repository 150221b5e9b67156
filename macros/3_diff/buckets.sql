{# Compares two relations in one pass over each: a count and a sum of native row hashes for each
   bucket of keys. Returns the source's totals; `stored_count`; `scope`, a condition that holds for
   every row that may differ; and `differing_count`, the source's rows in buckets that do. #}
{% macro _compare_buckets(load, source, stored) %}
    {% set bucket = highwater._engine('bucket', load.key or load.compared) %}
    {% set row_hash = highwater._engine('row_hash', load.compared) %}
    {% set differs = 'row_count is distinct from stored_count or source_hash is distinct from stored_hash' %}
    {% set query %}
        select
            {{ highwater._sum_totals(load) }},
            sum(stored_count) as stored_count,
            sum(row_count) filter (where {{ differs }}) as differing_count,
            array_agg(coalesce(source_side.bucket, stored_side.bucket)) filter (where {{ differs }}) as buckets
        from (
            select {{ bucket }} as bucket, sum({{ row_hash }}) as source_hash, {{ highwater._totals(load) }}
            from {{ source }} as source_rows group by 1
        ) as source_side
        full join (
            select {{ bucket }} as bucket, sum({{ row_hash }}) as stored_hash, count(*) as stored_count
            from {{ stored }} as stored_rows group by 1
        ) as stored_side on stored_side.bucket = source_side.bucket
    {% endset %}
    {% set totals = highwater._query(highwater._with_steps(load, query))[0] %}

    {# Past this, a list costs more to plan than it saves. #}
    {% set too_many = (totals.buckets or []) | length > 20000 %}
    {{ return(dict(totals, scope=
        'false' if not totals.buckets else 'true' if too_many else bucket ~ ' in (' ~ totals.buckets | join(', ') ~ ')'
    )) }}
{% endmacro %}
