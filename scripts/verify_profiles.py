"""Compare the profiles' collision verdicts with real file systems. Run it as root.

    python scripts/verify_profiles.py [PROFILE ...]

Every BMP character that has a case mapping or a decomposition becomes a name, and so does all
that it maps to. The file system and the profile must sort them into the same classes.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.compat import real_verdicts
from tests.mounts import CannotMount


def main(profiles: list[str]) -> int:
    if unknown := [name for name in profiles if name not in real_verdicts.SYSTEMS]:
        print(f"no real system for {unknown}; choose from {', '.join(real_verdicts.SYSTEMS)}")
        return 2
    batches = real_verdicts.batches()
    print(f"{len(real_verdicts.characters())} characters, {sum(map(len, batches))} names")
    status = 0
    for profile in profiles or real_verdicts.SYSTEMS:
        try:
            collisions, wrong = real_verdicts.compare(profile, batches)
        except CannotMount as reason:
            print(f"{profile}: not verified: {reason}")
            status = status or 2
            continue
        print(f"{profile}: {collisions} collisions, {len(wrong)} disagreements", flush=True)
        for line in wrong[:40]:
            print(f"  {line}")
        status = 1 if wrong else status
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
