{# Columns that hold every delta's values. One that is all NULL in a delta has no say in its
   type. #}
{% macro _mirror_columns(mirror, stored, deltas) %}
    {% set offered = {} %}
    {% for delta in deltas %}
        {% for column in delta.columns %}
            {% set earlier = offered.get(column.name, none) %}
            {% if earlier and earlier.is_filled and column.is_filled %}
                {% set common = highwater._align([column], [earlier], none)[0] %}
                {% do offered.update({column.name: dict(common, is_filled=true)}) %}
            {% elif not earlier or column.is_filled %}
                {% do offered.update({column.name: column}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set deciding = [] %}
    {% set stored_names = stored | map(attribute="name") | list %}
    {% for column in offered.values() if column.is_filled or column.name not in stored_names %}
        {% do deciding.append(column) %}
    {% endfor %}
    {{ return(highwater._align(deciding, stored, mirror)) }}
{% endmacro %}


{# The deltas' versions, once each. A version is known by its checksum and start, and can only
   close. #}
{% macro _delta_versions(deltas, columns) %}
    {% set copies %}
        {% for delta in deltas %}
            {% set filled = delta.columns | selectattr("is_filled") | list %}
            {{ "union all" if not loop.first }}
            select {{ highwater._project(highwater._align(filled, columns, none), "source") }}
            from {{ delta.rows }} as delta
        {% endfor %}
    {% endset %}
    (
        select {{ highwater._list(columns) }}
        from
            (
                select
                    *,
                    row_number() over (
                        partition by checksum, from_ts order by until_ts nulls last
                    ) as _hw_place
                from ({{ copies }}) as copies
            ) as numbered
        where {{ highwater._is_first("_hw_place") }}
    )
{% endmacro %}


{# The times of the versions that the mirror will have once `versions` are merged into it. #}
{% macro _merged_times(mirror, versions) %}
    (
        select from_ts, coalesce(min(stored_until), min(until_ts)) as until_ts
        from
            (
                select checksum, from_ts, until_ts, null as stored_until
                from {{ versions }} as versions
                union all
                select checksum, from_ts, until_ts, until_ts
                from {{ mirror }}
            ) as copies
        group by checksum, from_ts
    )
{% endmacro %}


{# Returns the statements that merge the versions into the mirror, and their `counts`. #}
{% macro _mirror_merge(mirror, columns, versions) %}
    {% set same = "stored.checksum = versions.checksum and stored.from_ts = versions.from_ts" %}
    {% set closes = "stored.until_ts is null and versions.until_ts is not null" %}
    {% set query %}
        select
            {{ highwater._count_if("stored.checksum is null") }} as inserted,
            {{ highwater._count_if("stored.checksum is not null and " ~ closes) }} as updated
        from {{ versions }} as versions
        left join {{ mirror }} as stored on {{ same }}
    {% endset %}
    {% set merge %}
        merge into {{ mirror }} as stored
        using {{ versions }} as versions on {{ same }}
        when matched and {{ closes }} then update set until_ts = versions.until_ts
        when not matched then
            insert ({{ highwater._list(columns) }})
            values ({{ highwater._list(columns, "versions.") }})
    {% endset %}
    {{ return({
        "statements": highwater._alter_statements(mirror, columns) + [merge],
        "counts": highwater._query(query)[0],
    }) }}
{% endmacro %}


{# What the delta log says of a table that was dropped no longer holds. #}
{% macro _mirror_creation(mirror, versions) %}
    {% set forget %}
        delete from {{ highwater._log_table("delta") }}
        where relation = {{ highwater._literal(highwater._logged_name(mirror)) }}
    {% endset %}
    {% set create %}
        create table {{ mirror }} as select * from {{ versions }} as versions
    {% endset %}
    {% set inserted = highwater._count_rows("select 1 from " ~ versions ~ " as versions") %}
    {{ return({"statements": [forget, create], "counts": {"inserted": inserted}}) }}
{% endmacro %}


{# All of a mirror's deltas come from one table, and from one life of it. `first` is a manifest. #}
{% macro _check_origin(delta, first, mirror, origin) %}
    {% set found = delta.manifest %}
    {% set origin_names = [found.origin | lower, found.origin.split(".")[-1] | lower] %}
    {% call highwater._refuse_any() %}
        {% if (origin or mirror.identifier) | lower not in origin_names %}
            {{ delta.name }} belongs to another table, {{ found.origin }}. Check the arguments,
            or to mirror that table as {{ mirror.identifier }}, pass origin: {{ found.origin }}.
        {% elif found.origin != first.origin or found.origin_start != first.origin_start %}
            {{ delta.name }} belongs to another table: {{ found.origin }}, begun
            {{ found.origin_start }}, while the other deltas of {{ mirror.identifier }} are of
            {{ first.origin }}, begun {{ first.origin_start }}. Load it into a table of its own.
        {% endif %}
    {% endcall %}
{% endmacro %}


{% macro _delta_log_statement(mirror, deltas, loaded_at) %}
    {% set insert %}
        insert into {{ highwater._log_table("delta") }} (
            relation, invocation_id, loaded_at, delta, origin, origin_start, covers_from,
            covers_until, events_before, events_through, row_count, checksum
        )
        values
            {%- for delta in deltas %}
            (
                {{ highwater._literal(highwater._logged_name(mirror)) }},
                {{ highwater._literal(invocation_id) }},
                {{ highwater._time_literal(loaded_at) }},
                {{ highwater._literal(delta.name) }},
                {{ highwater._literal(delta.manifest.origin) }},
                {{ highwater._time_literal(delta.manifest.origin_start) }},
                {{ highwater._time_literal(delta.manifest.covers_from) }},
                {{ highwater._time_literal(delta.manifest.covers_until) }},
                {{ highwater._literal(delta.manifest.events_before) }},
                {{ highwater._literal(delta.manifest.events_through) }},
                {{ highwater._literal(delta.manifest.row_count) }},
                {{ highwater._literal(delta.manifest.checksum) }}
            ){{ "," if not loop.last }}
            {%- endfor %}
    {% endset %}
    {{ return(insert) }}
{% endmacro %}
