"""Which charset a file, a name or a whole tree is in. A guess proposes rules and words hints.

`_sample` reads what the bytes prove. `_readings` lists the texts that the rest may be, `_language`
prices each, and `_tree` adds the other files' word and decides. `_mixtures` finds a second
charset in a file, and `_lines` says which lines are in it. `_hints` puts the `_result` in words.
"""
