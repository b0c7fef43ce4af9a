"""`init`: find each file's charset and line end, and write the rules that record them.

`_plan` lists the stages. `_listing` finds the files and reads their names, `_census` detects their
charsets, and `_files` proves each by converting it. `_needs` says what each asks of new rules,
`_patterns` meets those needs with few rules, and `_syntax` and `_switches` write them for one kind
of rule file.
"""
