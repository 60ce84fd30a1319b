"""The kinds of personal data, and of text that only looks like it."""

from typing import Literal, get_args

DirectLabel = Literal[
    "person_name",
    "email",
    "phone",
    "street_address",
    "username",
    "url",
    "national_id",
    "tax_id",
    "passport_number",
    "driving_licence",
    "health_id",
    "medical_record_number",
    "customer_id",
    "employee_id",
    "payment_card",
    "bank_account",
    "licence_plate",
    "ip_address",
    "mac_address",
    "device_id",
    "password",
    "api_key",
]
"""One such value is enough to single a person out, or to act as them."""

Label = Literal[
    DirectLabel,
    "city",
    "postcode",
    "country",
    "organisation",
    "date",
    "date_of_birth",
    "age",
    "job_title",
    "nationality",
    "salary",
    "medical_condition",
    "medication",
]
LABELS: tuple[Label, ...] = get_args(Label)
DIRECT: frozenset[Label] = frozenset(get_args(DirectLabel))
IN_WORDS: frozenset[Label] = frozenset(
    {
        *("person_name", "street_address", "city", "country", "organisation", "date"),
        *("date_of_birth", "job_title", "nationality", "medical_condition", "medication"),
    }
)
"""The labels whose values are words of a language, and not codes."""

LookAlikeKind = Literal[
    "order_number",
    "tracking_number",
    "part_number",
    "amount",
    "version",
    "hash",
    "timestamp",
    "product",
    "eponym",
    "common_word",
]
LOOK_ALIKE_KINDS: tuple[LookAlikeKind, ...] = get_args(LookAlikeKind)
