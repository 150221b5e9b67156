{# A source that has lost most of its rows is far more often broken than right. #}
{% macro _check_mass_delete(load, before, after) %}
    {% if after < before and (after == 0 or (before >= 100 and after * 2 < before)) and not load.options.allow_mass_delete %}
        {% do highwater._refuse(
            ("the source is empty" if after == 0 else "the source has lost most of its rows")
            ~ ", and the table would go from " ~ before ~ " current rows to " ~ after ~ ". Check the source; a view last built under "
            ~ "--empty or --sample stays cut short until it is run again. If the rows are really gone, run with "
            ~ "--vars '{highwater_allow_mass_delete: true}'."
        ) %}
    {% endif %}
{% endmacro %}


{% macro _check_deletes(load) %}
    {% set before = highwater._count_rows(highwater._stored_rows(load, load.current)) %}
    {% do highwater._check_mass_delete(load, before, before - load.counts.deleted + load.counts.inserted) %}
{% endmacro %}
