{# The line that each load prints. #}
{% macro _print_load(entry) %}
    {% set counts = entry.counts %}
    {% set shown = ["read", "inserted", "updated", "deleted", "skipped"] %}
    {% set line %}
        highwater: {{ entry.model }} {{ entry.mode }} ({{ entry.description }}):
        {{ highwater._counts_in_words(counts, shown) }}.
        {{ entry.notes | join(" ") }}
        {% if counts.future %}
            {{ highwater._thousands(counts.future) }} stamped in the future,
            which did not move the watermark.
        {% endif %}
        {% if counts.missed %}
            {{ highwater._thousands(counts.missed) }} came too late for the lookback;
            lookback={{ highwater._lookback_for(entry.lateness, entry.stamp.type) }}
            would have caught them.
        {% endif %}
    {% endset %}
    {% do log(highwater._one_line(line), info=true) %}
    {% if entry.warning %} {% do highwater._warn(entry.model ~ " " ~ entry.warning) %} {% endif %}
{% endmacro %}


{# Such as "1,588 read, 50 inserted". #}
{% macro _counts_in_words(counts, names) %}
    {% set parts = [] %}
    {% for name in names %}
        {% do parts.append(highwater._thousands(counts[name]) ~ " " ~ name) %}
    {% endfor %}
    {{ return(parts | join(", ")) }}
{% endmacro %}
