import pytest

from i18npath.problems import InputError


def problem_of(function, *arguments, **options):
    """Call something that must refuse its input, and return the first problem."""
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    assert caught.value.problems[0].hint
    return caught.value.problems[0]


def refused(function, *arguments, **options):
    problem = problem_of(function, *arguments, **options)
    return problem.code, problem.offset


def accepted(function, *arguments, **options):
    """Return the result, or `None` if the input is refused; any other exception goes through."""
    try:
        return function(*arguments, **options)
    except InputError:
        return None
