"""What each command does, as a function that takes values and returns one."""
