from i18npath._kernel import pool as pool
