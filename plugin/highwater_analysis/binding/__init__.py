"""Turns sqlglot's tree into a plan, with every name resolved."""
