{# A whole read starts the watermark afresh, so a stray id stops counting once its row is gone. #}
{% macro _advance_watermark(load, greatest) %}
    {% set marks = [load.watermark] if load.mode == 'backfill' else [greatest] if load.whole else [load.watermark, greatest] %}
    {% set marks = marks | reject('none') | list %}
    {% if marks %}
        {% set load.next_watermark = marks | map('int') | max | string if load.stamp.type == 'id' else marks | max %}
    {% endif %}
    {% if not load.stamp.certain and load.next_watermark not in [none, load.watermark] %}
        {% do highwater._check_watermark(load) %}
    {% endif %}
{% endmacro %}


{# Taken from the wrong column, or from one that the SELECT moves forward, the watermark would run
   ahead of the column that it filters. Then no source row reaches it. #}
{% macro _check_watermark(load) %}
    {% set load.verifying = true %}
    {% set body = highwater._standalone(highwater._render_as(load, true)) %}
    {% set load.verifying = false %}
    {% set can_run = load.target or not highwater._reads_itself(body) %}
    {% if can_run and not highwater._query('select 1 from (\n' ~ body ~ '\n) as reached limit 1') %}
        {% do highwater._refuse(
            "the watermark would come from the model's " ~ load.stamp.sql ~ " (" ~ load.next_watermark ~ "), which is ahead of the "
            ~ load.window.column ~ " that since_watermark filters, so rows would be missed. " ~ highwater._select_the_stamp(load)
        ) %}
    {% endif %}
{% endmacro %}


{# A source row far in the future would reach any watermark, so it does not count. #}
{% macro _reaches_watermark(load, value) -%}
    ({{ value }} >= {{ highwater._stamp_literal(load.stamp, load.next_watermark) }}
        and {{ highwater._believable(dict(load.stamp, sql=value), load.started_at + modules.datetime.timedelta(days=1)) }})
{%- endmacro %}


{% macro _select_the_stamp(load) -%}
    {%- set value = 'greatest(' ~ load.window.column ~ ')' if ', ' in load.window.column and '(' not in load.window.column else load.window.column -%}
    Have the SELECT return `{{ value }} as some_name`, and give since_watermark selected_as='some_name'.
{%- endmacro %}
