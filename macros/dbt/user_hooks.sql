{# The unrendered text of a node's "pre" or "post" hooks. #}
{% macro _hooks(node, when) %}
    {% set hooks = node.config.get(when ~ "-hook") or node.config.get(when ~ "_hook") or [] %}
    {% set texts = [] %}
    {% for hook in ([hooks] if hooks is string or hooks is mapping else hooks) %}
        {% do texts.append(hook if hook is string else hook.sql) %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}


{# Whether a hook of the user's may change the node's rows, which highwater would not see. Any may,
   unless the user vouches for it or it is plain SQL for upkeep. A macro can do anything. #}
{% macro _has_writing_hook(node) %}
    {% if (node.config.get("meta") or {}).get("highwater_read_only_hooks", none) == true %}
        {{ return(false) }}
    {% endif %}
    {% set name = "[{][{] *(?:(?:this|target)[.a-z_]*|(?:var|env_var|ref)[(][^(){}]*[)]) *[}][}]" %}
    {% set upkeep = "|(?:grant|revoke|analy[sz]e|vacuum|checkpoint|set|reset|comment on"
        ~ "|create (?:unique )?index|drop index"
        ~ "|alter table [^ ]+ (?:add (?:constraint|primary|foreign|unique)|execute optimize))"
        ~ "(?: (?s:.*))?" %}

    {% set hooks = highwater._hooks(node, "pre") + highwater._hooks(node, "post") %}
    {% for hook in hooks if not hook.startswith("{{ highwater._") %}
        {% set sql = modules.re.sub(name, "x", hook) %}
        {% if "{" in sql %} {{ return(true) }} {% endif %}
        {% for statement in highwater._searchable(sql).split(";") %}
            {% if not highwater._fits(upkeep, statement | trim) %} {{ return(true) }} {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# Whether the user's own SQL may have run before the load. An operation has no hooks to tell by. #}
{% macro _has_own_statements() %}
    {% set has_header = highwater._handed_over("hidden header") is not none %}
    {{ return(has_header or (pre_hooks or []) | length != 1) }}
{% endmacro %}
