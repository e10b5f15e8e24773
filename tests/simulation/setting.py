"""The kind of game that is played: its list, its beginning, and which features it has."""

from typing import NamedTuple


class Setting(NamedTuple):
    forum: str | None = None  # what the list does to a post: "nothing", "footer" or "munging"
    list_signs: bool = False
    trusts_forum: bool = False
    opening: str = "fresh"  # or "imported", or "upgraded"
    lawmaking: bool = False
    schedule: bool = False
    beacon: bool = False
    tables: bool = False
    bad_luck: int = 1  # how many times likelier than usual faults are
    longest_backlog: int = 80  # 1 compares the product with the model after every message

    @classmethod
    def at_random(cls, random):
        forum = random.choice((None, "nothing", "footer", "footer", "munging", "munging"))
        return cls(
            forum,
            list_signs=bool(forum) and random.random() < 0.4,
            trusts_forum=bool(forum) and random.random() < 0.25,
            opening=random.choice(("fresh", "imported", "upgraded" if forum else "fresh")),
            lawmaking=random.random() < 0.5,
            schedule=random.random() < 0.5,
            beacon=random.random() < 0.25,
            tables=random.random() < 0.25,
            longest_backlog=1 if random.random() < 0.02 else 80,
        )
