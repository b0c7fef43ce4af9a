"""What a work tree keeps in `.i18npath/`: its record, its lock, and what its disk can hold."""
