"""What is wrong inside one file: its charset, its characters and its line ends.

`_file` asks the questions in order. `_charset` settles how to read the file, and `_lines` reads it
once, showing each line to `_characters`, `_line_ends` and `_losses`. `_claims` compares what was
found with what the file and `.editorconfig` say. `_findings` collects it all, up to a cap.
"""
