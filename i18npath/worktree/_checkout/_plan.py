"""A checkout that has been worked out and can be applied."""

from collections.abc import Callable

import attrs

from i18npath.problems import InputError, Problem, Report, has_errors


@attrs.frozen
class CheckoutPlan:
    """The paths that a checkout would write and delete, and all that speaks against it."""

    problems: tuple[Problem, ...]
    writes: tuple[str, ...]
    deletes: tuple[str, ...]
    _apply: Callable[[Report | None], None] = attrs.field(repr=False, eq=False)

    @property
    def ok(self) -> bool:
        return not has_errors(self.problems)

    def apply(self, report: Report | None = None) -> None:
        """Carry the plan out; warnings about contents go to `report`.

        `InputError` means that the tree is untouched: the plan had errors, a content could not be
        converted, or a file has changed since the plan was made. After `OperationError` each file
        is wholly old or wholly new, and a new plan finishes the job.
        """
        if not self.ok:
            raise InputError(*self.problems)
        self._apply(report)
