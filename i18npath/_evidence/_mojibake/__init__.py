"""Text that was read in the wrong charset and then saved: `cafÃ©` for `café`.

`_misreadings` undoes each known misreading. `_cost` says in bits how unlikely a text is, and a
misreading is believed when undoing it makes the text much likelier.
"""

from i18npath._evidence._mojibake._misreadings import Mojibake, find_mojibake, meant_name
