"""The judge: are these bytes what the rules say they are?

`_table` holds the whole answer. It weighs the `_signs` in a file's bytes and, where a host has
one, the file's `_history`. `_scan` turns a verdict into warnings; the hosts refuse on the same
verdict. `_stored` asks the question from the other side, about what a host has stored.
"""
