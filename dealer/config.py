"""Reads and checks the config file, which says where the game lives and how mail reaches it."""

import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from dealer.address import plain_address
from dealer.files import parse_toml, read_text
from rules.errors import Refusal, suggestion


def _web_address(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~%-]*)?", text, re.ASCII):
        raise ValueError(f"{text!r} is not a plain web address, like https://api.drand.sh")
    _host(text.split("/")[2])
    return text


def _host(text: str) -> str:
    try:
        text.encode("idna")  # as the socket module will
    except UnicodeError:
        raise ValueError("write a host's name or address, like mail.example.org") from None
    return text


def _word(text: str) -> str:
    if not text.isalpha():
        raise ValueError(f"{text!r} is not one word")
    return text.casefold()


def _hash(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", text):
        raise ValueError("write 64 lowercase hex digits")
    return text


def _list_id(header: str) -> str:
    """The id alone, since people paste the whole header: `Business <business.example.org>`."""
    return header.rpartition("<")[2].strip("> ").lower()


def _in_utc(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 3000:
        raise ValueError("give a date between the years 1900 and 3000")
    moment = moment.replace(microsecond=0)  # as in the journal
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    if "\0" in str(path):
        raise ValueError("a path cannot have a null character in it")
    return folder / os.path.expanduser(path)  # noqa: PTH111 - Path's raises for an unknown user


Address = Annotated[str, AfterValidator(plain_address)]
File = Annotated[Path, AfterValidator(_beside_config)]
Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]+$")]
Host = Annotated[Line, AfterValidator(_host)]
Word = Annotated[str, AfterValidator(_word)]
Port = Annotated[int, Field(ge=1, le=65535)]

# The usual port for each kind of security. The usual kind is first.
PORTS = {
    "imap": {"tls": 993, "starttls": 143, "none": 143},
    "smtp": {"starttls": 587, "tls": 465, "none": 25},
}


class Section(BaseModel):
    """A table of the config file. Unknown keys are refused."""

    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True, validate_default=True)


class Game(Section):
    """The game's name, address and files."""

    name: Line
    ledger: File = Path("ledger.db")
    address: Address
    maildir: File = Path("sent")


class Forum(Section):
    """The mailing list on which public moves are made."""

    address: Address
    list_id: Annotated[Line, AfterValidator(_list_id)]


class Listen(Section):
    """Where the daemon takes mail by SMTP or LMTP."""

    protocol: Literal["smtp", "lmtp"] = "smtp"
    host: Host = "127.0.0.1"
    port: Port = 8025


class Account(Section):
    """A mail server, and how to log in to it."""

    host: Host
    port: Port | None = None
    security: Literal["tls", "starttls", "none"] = "tls"
    ca_file: File | None = None
    user: Line | None = None
    password: SecretStr | None = None
    password_env: Line | None = None
    password_command: Line | None = None
    token_command: Line | None = None

    @model_validator(mode="after")
    def _one_credential(self) -> Self:
        keys = ("password", "password_env", "password_command", "token_command")
        given = [key for key in keys if getattr(self, key) is not None]
        if self.user and len(given) != 1:
            raise ValueError(f"a user needs exactly one of {', '.join(keys)}")
        if given and not self.user:
            raise ValueError(f"{given[0]} needs a user")
        return self


class Imap(Account):
    """The mailbox that the Dealer reads."""

    user: Line
    folders: tuple[Line, ...] = Field(default=("INBOX",), min_length=1)
    poll_seconds: float = Field(default=30, gt=0, le=600)


class Smtp(Account):
    """The server that the Dealer sends through."""

    security: Literal["tls", "starttls", "none"] = "starttls"


class Auth(Section):
    """What counts as proof of who wrote a message."""

    dkim: bool = True
    authserv_id: Line | None = None
    trust: tuple[Literal["forum", "private"], ...] = ()


class Deeds(Section):
    """The nomic's own words for other business, which may stand beside a move."""

    verbs: tuple[Word, ...] = ()
    nouns: tuple[Word, ...] = ()


class Limits(Section):
    """How many letters the Dealer may send, and how long it keeps them."""

    replies_per_hour: int = Field(default=60, ge=0, le=1_000_000)
    letters_per_day: int | None = Field(default=None, ge=0, le=100_000_000)  # None: by provider
    keep_mail_days: int | None = Field(default=None, ge=1, le=36_500)  # None: for ever


class Schedule(Section):
    """When the daemon begins each nweek."""

    every_days: float = Field(ge=0.000001, le=3660)
    first: Annotated[datetime, AfterValidator(_in_utc)]

    def after(self, moment: datetime | None) -> datetime:
        """The earliest scheduled date later than `moment`."""
        if moment is None or moment < self.first:
            return self.first
        period = timedelta(days=self.every_days)
        return self.first + period * ((moment - self.first) // period + 1)


class Site(Section):
    """Where the daemon keeps the public record as web pages."""

    folder: File


class Relays(Section):
    """Where to fetch the beacon's rounds, if the rules have one. By default, drand's quicknet."""

    urls: tuple[Annotated[str, AfterValidator(_web_address)], ...] = Field(
        default=("https://api.drand.sh", "https://api2.drand.sh", "https://drand.cloudflare.com"),
        min_length=1,
    )
    chain_hash: Annotated[str, AfterValidator(_hash)] = (
        "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
    )


class Config(Section):
    """The whole config file. The game's rules are not here, but in the ledger."""

    game: Game
    forum: Forum | None = None
    listen: Listen | None = None
    imap: Imap | None = None
    smtp: Smtp | None = None
    auth: Auth = Auth()
    deeds: Deeds = Deeds()
    limits: Limits = Limits()
    schedule: Schedule | None = None
    beacon: Relays = Relays()
    site: Site | None = None

    @model_validator(mode="after")
    def _two_addresses(self) -> Self:
        if self.forum and self.forum.address == self.game.address:
            raise ValueError("forum.address must differ from game.address")
        return self

    def with_ledger(self, path: Path) -> Self:
        """A copy that names another ledger file."""
        return self.model_copy(update={"game": self.game.model_copy(update={"ledger": path})})


def load(path: Path) -> Config:
    """Read the file, or refuse with every fault in it."""
    if not path.exists():
        raise Refusal(f"There is no config file at {path}. Run `dealer init`, or give --config.")
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> Config:
    """Check a config's text, or refuse with every fault. Its paths are relative to `path`."""
    values = parse_toml(text, path)
    try:
        return Config.model_validate(values, context={"folder": path.absolute().parent})
    except ValidationError as error:
        faults = "".join(f"\n  {_describe(fault)}" for fault in error.errors())
        raise Refusal(f"{path} needs mending:{faults}") from None


def keys() -> list[str]:
    """Every key, as `section.key`."""
    return [
        f"{name}.{key}"
        for name, field in Config.model_fields.items()
        for key in (get_args(field.annotation) or (field.annotation,))[0].model_fields
    ]


def _describe(fault: ErrorDetails) -> str:
    """One of pydantic's errors as a line for the Minister."""
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    match fault["type"]:
        case "extra_forbidden":
            return f"{key}: unknown key.{suggestion(key, [*keys(), *Config.model_fields])}"
        case "missing":
            return f"{key}: this is required."
        case "tuple_type":
            return f'{key}: write a list, like ["this"].'
        case "model_type":
            return f"{key}: write it as a section, [{key}]."
        case "string_pattern_mismatch":
            return f"{key}: write one line of text."
    return f"{key or 'config'}: {fault['msg'].removeprefix('Value error, ')}."
