"""Commands that rewrite a user's files, and the journal that can take them back."""
