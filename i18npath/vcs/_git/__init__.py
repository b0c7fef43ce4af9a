"""Git's filter and hooks.

Git does not tell a filter under which rules a file was written, and changes `.mt-attrs` behind
its back. So each work tree records the rules that are *applied*, and the filter converts by those
alone. Only `sync` moves them to the *wanted* ones, those of `.mt-attrs`, and rewrites the files.
"""
