"""A contract for import-linter: no package imports a private file of another."""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class Doors(Contract):
    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        past = sorted(
            (importer, module)
            for module in graph.modules
            if "._" in module.split(".", 1)[-1]
            for importer in graph.find_modules_that_directly_import(module)
            if importer.split(".")[:2] != module.split(".")[:2]
        )
        return ContractCheck(kept=not past, metadata={"past": past})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for importer, module in check.metadata["past"]:
            output.print_error(f"{importer} imports {module}; offer the name in its __init__.py")
