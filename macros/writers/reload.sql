{% macro reload(every='7 days', ignore=none) -%}
    {%- set spec = none if execute else highwater._writer_spec('reload', {'ignore': ignore}, kwargs, deletes='hard', period={'every': every}) -%}
    {{ highwater._writer_sql(spec, caller) }}
{%- endmacro %}


{# Every row is written, as on a first build. Between reloads the body is empty. #}
{% macro _diff_for_reload(load, body) %}
    {% set latest = highwater._latest_rows(load, highwater._read_batch(load, body)) %}
    {% set incoming = '(select *, false as _hw_gone from ' ~ latest ~ ' as latest)' %}
    {{ return(highwater._stage_changes(load, highwater._first_rows(load, incoming))) }}
{% endmacro %}
