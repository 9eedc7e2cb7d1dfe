"""How two phrases, or two sentences, stand to each other."""

from enum import IntEnum


class Relation(IntEnum):
    """What the new text is to the old, after MacCartney and Manning's natural logic."""

    EQUIVALENT = 1  # sofa -> couch
    ENTAILED = 2  # dog -> animal: the new follows from the old, and says less
    ENTAILING = 3  # dog -> poodle: the old follows from the new, which says more
    EXCLUSIVE = 4  # red -> blue: both cannot hold
    NEGATED = 5  # is -> is not: exactly one holds
    INDEPENDENT = 6  # neither settles the other
    COVER = 7  # animal -> non-dog: at least one holds, and both may
