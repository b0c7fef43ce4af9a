"""What a file's bytes show about their charset. Everything here is pure."""
