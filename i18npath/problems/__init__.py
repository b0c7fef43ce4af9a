"""Problems as values, and the exceptions that carry them."""

from i18npath.problems._errors import I18nPathError, InputError, OperationError
from i18npath.problems._problem import Problem, Report, Severity

__all__ = ["I18nPathError", "InputError", "OperationError", "Problem", "Report", "Severity"]
