{% macro delta_load(table=none, paths=none, relations=none, origin=none) %}
    {% if not table or not (paths or relations) %}
        {% do highwater._refuse(
            "delta_load needs `table`, and `paths` (Parquet files) or `relations` (tables)."
        ) %}
    {% endif %}
    {% do highwater._refuse_any([highwater._engine("version_problem", "delta_load")]) %}
    {% set started_at = highwater._now() %}
    {% set mirror = highwater._find_history(table) %}
    {% do highwater._create_log("load") %}
    {% do highwater._create_log("delta") %}
    {% set exists = highwater._exists(mirror) %}
    {% if not exists %} {% do highwater._ensure_schema(mirror) %} {% endif %}
    {% do highwater._engine("lock", highwater._logged_name(mirror)) %}
    {% set has_transaction = highwater._engine("has_transaction") %}

    {% set deltas = highwater._verified_deltas(paths, relations) %}
    {% set earlier = highwater._loaded_manifests(mirror) if exists else [] %}
    {% set manifests = earlier + deltas | map(attribute="manifest") | list %}
    {% for delta in deltas %}
        {% do highwater._check_origin(delta, manifests[0], mirror, origin) %}
    {% endfor %}

    {% set stored = highwater._history_columns(mirror) if exists else [] %}
    {% set columns = highwater._mirror_columns(mirror, stored, deltas) %}
    {% set versions = highwater._delta_versions(deltas, columns) %}
    {% set outcome = highwater._merged_times(mirror, versions) if exists else versions %}
    {% set gaps = highwater._gaps(outcome, manifests) %}
    {% if gaps | selectattr("is_surplus") | list %}
        {% do highwater._refuse(highwater._describe_gaps(mirror, gaps)) %}
    {% endif %}

    {% if exists %} {% set writes = highwater._mirror_merge(mirror, columns, versions) %}
    {% else %} {% set writes = highwater._mirror_creation(mirror, versions) %}
    {% endif %}
    {% set log_deltas = highwater._delta_log_statement(mirror, deltas, started_at) %}
    {% do highwater._run_together(writes.statements + [log_deltas], has_transaction) %}
    {% if not exists %}
        {% do highwater._note_created(mirror) %}
        {% do highwater._engine("create_index", mirror, "checksum, from_ts") %}
    {% endif %}

    {% set last = highwater._last_load(highwater._logged_name(mirror)) %}
    {% set read = deltas | map(attribute="manifest") | map(attribute="row_count") | sum %}
    {% set entry = highwater._log_entry({
        "model": table,
        "table": mirror,
        "writer": "delta_load",
        "load_number": highwater._next_load_number(last),
        "started_at": started_at,
        "mode": "incremental" if exists else "initial",
        "description": highwater._plural(deltas | length, "delta"),
        "counts": dict(writes.counts, read=read),
        "notes": [highwater._describe_gaps(mirror, gaps)] if gaps else [],
    }) %}
    {% do highwater._write_log(entry) %}
    {% do highwater._clean_up() %}
    {% do highwater._commit() %}
    {% do highwater._print_load(entry) %}
{% endmacro %}


{% macro _verified_deltas(paths, relations) %}
    {% set deltas = [] %}
    {% for path in highwater._as_list(paths) %}
        {% for file in highwater._find_delta_files(path) %}
            {% do deltas.append(highwater._verify_delta(highwater._open_delta_file(file))) %}
        {% endfor %}
    {% endfor %}
    {% for name in highwater._as_list(relations) %}
        {% do deltas.append(highwater._verify_delta(highwater._open_delta_tables(name))) %}
    {% endfor %}
    {{ return(deltas) }}
{% endmacro %}
