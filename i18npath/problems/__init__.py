"""Problems as values, and the exceptions that carry them."""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.problems._arguments import require_type, strings
from i18npath.problems._errors import (
    I18nPathError,
    InputError,
    OperationError,
    changed_while_read,
    limit_size,
    os_problem,
    unknown_version,
)
from i18npath.problems._gettext import _, ngettext
from i18npath.problems._problem import (
    Problem,
    Report,
    Severity,
    as_warning,
    discard,
    encodable,
    error,
    has_errors,
    in_order,
    located,
    send,
    warning,
)
from i18npath.problems._visible import code_points, describe, escape, printable, visible

if TYPE_CHECKING:
    from i18npath.problems._codes import codes
    from i18npath.problems._formats import formatted
else:
    __getattr__ = lazily(__name__)

__all__ = ["I18nPathError", "InputError", "OperationError", "Problem", "Report", "Severity"]
