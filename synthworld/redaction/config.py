"""What a redaction benchmark depends on."""

from pydantic import Field, field_validator

from synthworld.core.config import Config
from synthworld.core.rules import names_in
from synthworld.redaction.records import FORMS, LANGUAGES, Form, Language, Split

MAX_SIZE = 10_000_000


class RedactionConfig(Config):
    """`size` counts documents. Splits share no person and no sentence, whatever their seeds."""

    size: int = Field(default=400, ge=1, le=MAX_SIZE)
    split: Split = "test"
    languages: tuple[Language, ...] = Field(default=LANGUAGES, min_length=1)
    forms: tuple[Form, ...] = Field(default=FORMS, min_length=1)

    @field_validator("languages", "forms", mode="before")
    @classmethod
    def _as_names(cls, given: object) -> list[str]:
        return list(names_in(given))

    @field_validator("languages", "forms")
    @classmethod
    def _in_usual_order(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in (*LANGUAGES, *FORMS) if each in given)
