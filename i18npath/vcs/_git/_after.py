"""What the hooks do once a git command has changed the work tree."""

from i18npath.charsets import Environment
from i18npath.problems import as_warning
from i18npath.vcs._applied import Outcome
from i18npath.vcs._git._hooks import may_rewrite
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._routing import write_attribute_lines
from i18npath.vcs._git._settings import catch_up
from i18npath.vcs._git._shortcuts import take_unfinished
from i18npath.vcs._git._syncing import moved, sync_work_tree


def after_command(
    repository: Repository, environment: Environment, hook: str, argument: str
) -> Outcome:
    catch_up(repository)
    if not may_rewrite(repository, hook, argument):
        write_attribute_lines(repository)
        return Outcome()
    # A rebase goes on to `post-rewrite`, and only an aborted command is followed by a checkout.
    since = None if hook == "reference-transaction" else take_unfinished(repository.directory)
    after_commit = hook == "post-commit"
    also = moved(repository, "HEAD^", "HEAD") if after_commit else ()
    outcome = sync_work_tree(repository, environment, also=also, after_commit=after_commit)
    if since and hook != "post-checkout":
        from i18npath.vcs._git._finishing import finish_commits
        from i18npath.vcs._git._stored import problems_since

        outcome.rewritten += finish_commits(repository, environment, since) - {*outcome.rewritten}
        outcome.problems += map(as_warning, problems_since(repository, since.decode(), environment))
    return outcome
