"""Spare dbt the compiling of highwater's macros, which it would repeat in every process."""

from contextlib import suppress
from typing import Any

from dbt_common.clients import jinja
from jinja2 import Template

from dbt_highwater.code_store import CodeStore


def install() -> None:
    store, environment = CodeStore(), jinja.get_environment()
    templates: dict[str, Template] = {}
    compile_as_dbt_does = jinja.TemplateCache.get_node_template

    def stored_template(source: str) -> Template:
        code = store.read(source)
        if code is None:
            code = environment.compile(source)
            with suppress(OSError):
                store.write(source, code)
        return environment.template_class.from_code(environment, code, environment.make_globals({}))

    def get_node_template(self: jinja.TemplateCache, node: Any) -> Template:
        with suppress(Exception):
            if node.package_name == "highwater" and not jinja.MACRO_DEBUGGING:
                if node.macro_sql not in templates:
                    templates[node.macro_sql] = stored_template(node.macro_sql)
                return templates[node.macro_sql]
        return compile_as_dbt_does(self, node)

    jinja.TemplateCache.get_node_template = get_node_template  # type: ignore[method-assign]
