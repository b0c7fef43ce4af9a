"""Which charset a file, a name or a whole tree is in. A guess proposes rules and words hints.

`_sample` reads what the bytes prove. `_readings` lists the texts that the rest may be, `_classes`
and `_language` price each, and `_tree` adds the other files' word and decides. `_mixtures` looks
through a file for `_rivals` to its charset, and `_lines` says which lines are in which. `_hints`
puts the `_result` in words.
"""
