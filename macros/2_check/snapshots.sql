{% macro _check_snapshot_repeats(load, batch) %}
    {% set examples = highwater._repeated(batch, load.key or load.compared) %}
    {% if examples %}
        {% do highwater._refuse(
            "the snapshot has several rows for one key: " ~ examples ~ ". Correct the source, or select one row for each key." if load.key
            else "the snapshot has identical rows, which history cannot tell apart: " ~ examples ~ ". Use `select distinct`, or add a column that differs."
        ) %}
    {% endif %}
    {% set load.key_count = load.counts.read %}
{% endmacro %}


{# History is never rewritten: a snapshot that is not the newest may only repeat it. #}
{% macro _check_replay(load, changes, time, latest) %}
    {% set examples = highwater._examples(
        'select distinct ' ~ highwater._comparable_list((load.key or load.compared[:4]), named=true) ~ ' from (' ~ changes ~ ') as changes'
    ) %}
    {% if examples %}
        {% do highwater._refuse(
            "the snapshot is dated " ~ time ~ ", not after the latest one (" ~ latest ~ "), and disagrees with what history holds for that time: "
            ~ examples ~ ". Give highwater_as_of a later time."
        ) %}
    {% endif %}
{% endmacro %}
