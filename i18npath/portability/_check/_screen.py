from i18npath.portability._check._names import Screen as Screen
