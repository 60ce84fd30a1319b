"""The documents and their labels. SYNTHWORLD_TEST_DOCUMENTS sets how many of each split."""

import csv
import io
import ipaddress
import json
import os
import re
from collections import Counter
from functools import cache

import pytest
from msgspec.structs import replace

from synthworld import api
from synthworld.core.draws import Streams
from synthworld.core.errors import SynthWorldError
from synthworld.redaction import flat, truth
from synthworld.redaction.config import RedactionConfig
from synthworld.redaction.generate import check_digits, documents
from synthworld.redaction.generate.locales import REGIONS, rules_of
from synthworld.redaction.labels import LABELS, LOOK_ALIKE_KINDS
from synthworld.redaction.parts import identifying_parts
from synthworld.redaction.records import FORMS, LANGUAGES, SPLITS
from synthworld.redaction.tables import DOCUMENTS, SPANS
from synthworld.worlds.population.safety import is_safe_email, is_safe_url

SIZE = int(os.environ.get("SYNTHWORLD_TEST_DOCUMENTS", "250"))
PROSE = FORMS[: FORMS.index("invoice")]


@cache
def made(split="test"):
    config = RedactionConfig(split=split, size=max(SIZE, 1000) if split == "test" else SIZE)
    return list(documents.documents(config, Streams.of("tests")))


def every():
    return [each for split in SPLITS for each in made(split)]


def values(label):
    return {span.text for _, spans, _ in every() for span in spans if span.label == label}


def masked(document, spans, look_alikes):
    text = document.text
    for mark in sorted([*spans, *look_alikes], key=lambda mark: -mark.start):
        text = f"{text[: mark.start]}§{text[mark.end :]}"
    return text


def patterns(annotated, least_words):
    """Each sentence or line without its values and numbers, where enough words are left."""
    for each in annotated:
        for sentence in re.split(r"(?<=[.?!])\s+|\n", masked(*each)):
            words = re.findall(r"[^\W\d]+|§", sentence.lower())
            if len(words) - words.count("§") >= least_words:
                yield " ".join(words)


def test_every_label_form_and_language_occurs_and_prose_labels_lead():
    labels = Counter(span.label for _, spans, _ in made() for span in spans)
    assert labels.keys() == set(LABELS) and len(LABELS) >= 25
    leading = {label for label, _ in labels.most_common(4)}
    assert leading == {"person_name", "date", "city", "organisation"}
    assert {each.kind for _, _, alike in made() for each in alike} == set(LOOK_ALIKE_KINDS)
    kinds = {(document.language, document.form) for document, _, _ in every()}
    assert len(kinds) == len(LANGUAGES) * len(FORMS)
    lengths = [len(document.text) for document, _, _ in made()]
    assert min(lengths) < 80 and max(lengths) > 6000


def test_marks_are_slices_of_their_documents():
    for document, spans, look_alikes in every():
        for mark in (*spans, *look_alikes):
            assert document.text[mark.start : mark.end] == mark.text == mark.text.strip()
        for span in spans:
            assert span.parts and all(document.text[a:b].isalnum() for a, b in span.parts)


def test_no_value_is_left_unlabelled():
    """Neither a name of the lists, nor anything with the shape of an identifier or a date."""
    shapes = re.compile(
        r"\w@\w+\.example|@example|\d{6}|\b(?:19|20)\d\d-\d\d|\d\d[./]\d\d[./]\d{4}"
    )
    names = {
        language: {
            entry
            for rule in ("men", "women", "men_abroad", "women_abroad", "surnames", "cities")
            for region in regions
            for (entry,) in rules_of(language, region, None)[rule].wordings
        }
        for language, regions in REGIONS.items()
    }
    found = set()
    for document, *marks in every():
        if document.form in PROSE:
            rest = masked(document, *marks)
            assert not shapes.search(rest), rest
            found |= names[document.language].intersection(re.findall(r"\w+", rest))
    assert found <= {"Will", "Price", "Young"}  # as words that start a sentence


def test_splits_share_no_person_and_no_sentence():
    def surnames(split):
        spans = (span for _, spans, _ in made(split) for span in spans)
        return {span.text.lower().replace("''", "'") for span in spans if span.variant == "last"}

    @cache
    def sentences(split):
        return set(patterns([each for each in made(split) if each[0].form in PROSE], 4))

    for one, other in ("train", "test"), ("train", "validation"), ("validation", "test"):
        assert not surnames(one) & surnames(other)
        assert sentences(one) & sentences(other) == set()


@pytest.mark.parametrize("least_words", [1, 3])
def test_no_sentence_pattern_is_over_a_hundredth(least_words):
    counts = Counter(patterns(made()[:1000], least_words))
    assert counts.most_common(1)[0][1] <= counts.total() / 100, counts.most_common(5)


@pytest.mark.parametrize(
    ("language", "slip"),
    [
        ("en", r"\b(?:as|is|been) a [aeio]|\ban [b-df-gj-np-tv-z][a-z]"),
        (
            "fr",
            r"\b(?:de|que|le|la|ne|se) [AEIOUÉÈaeiouéè](?![\w.-]*[@\d])|\b(?:de|à) le (?:Dr|CHU)",
        ),
        ("es", r"\b(?:de|a) el |\by [IiÍ][^aeo]"),
        ("de", r"(?:mit|von|bei|an|für|nach) Herr |,\n\n(?:Ich|Wir|Vielen) "),
    ],
)
def test_articles_and_elisions_fit_the_values(language, slip):
    for document, _, _ in every():
        if document.language == language and document.form in PROSE:
            assert not re.search(rf"{slip}|[{{}}]|[a-z] ,|[a-z]\.\. ", document.text), document.text


def test_machine_formats_parse():
    for document, _, _ in every():
        if document.form == "json":
            assert json.loads(document.text)
        if document.form == "csv":
            head = document.text.partition("\n")[0]
            rows = csv.reader(io.StringIO(document.text), delimiter=re.search("[,;|\t]", head)[0])
            assert len({len(row) for row in rows}) == 1, document.text


@pytest.mark.parametrize(
    ("kind", "start", "whole"),
    [
        ("luhn", "411111111111111", "4111111111111111"),
        ("luhn", "37828224631000", "378282246310005"),
        ("iban", "GBWEST12345698765432", "GB82WEST12345698765432"),
        ("rib", "300060000112345678901", "30006000011234567890189"),
        ("ccc", "210004180200051332", "21000418450200051332"),
        ("nhs", "943476591", "943 476 5919"),
        ("idnr", "8609574271", "86095742719"),
        ("kvnr", "A12345678", "A123456780"),
        ("dni", "99999999", "99999999R"),
        ("nir", "2 69 05 49 588 157", "2 69 05 49 588 157 80"),
    ],
)
def test_check_digits_agree_with_published_examples(kind, start, whole):
    assert check_digits.CHECK_DIGITS[kind](start) == whole


def test_identifiers_come_from_reserved_ranges():
    assert all(is_safe_email(each) for each in values("email") if "@" in each)
    assert all(map(is_safe_url, values("url")))
    assert not any(ipaddress.ip_address(each).is_global for each in values("ip_address"))
    for_fiction = re.compile(
        r"1?\d{3}55501\d\d|(?:0|44)(?:7700900|2079460|1\d\d4960)\d{3}"
        r"|(?:0|49)(?:(?:3023125|6990009|4066969|2214710|8999998)\d{3}|(?:17139200|176040690)\d\d)"
        r"|(?:0|33|0033)(?:19900|26191|35301|46571|53649|63998)\d{4}"
    )
    assert all(for_fiction.fullmatch(re.sub(r"\D", "", each)) for each in values("phone"))
    for card in values("payment_card"):
        digits = card.replace(" ", "")
        assert check_digits.luhn(digits[:-1]) == digits


@pytest.mark.parametrize(
    ("label", "text", "parts"),
    [
        ("person_name", "L. van Dijk", ["L", "Dijk"]),
        ("email", "amy.cox7@mail.example.org", ["amy", "cox7"]),
        ("email", "amy dot cox at example dot org", ["amy", "cox"]),
        ("phone", "+44 20 7946 0123", ["20", "7946", "0123"]),
        ("street_address", "12 bis, rue de la Gare", ["12", "Gare"]),
        ("organisation", "Norvale GmbH & Co. KG", ["Norvale"]),
        ("customer_id", "CU-1234567", ["1234567"]),
    ],
)
def test_only_the_telling_words_of_a_value_identify(label, text, parts):
    assert [text[a:b] for a, b in identifying_parts(label, text)] == parts


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    request = api.Request(size=40, settings={"languages": "fr, de", "forms": ["chat", "email"]})
    return api.build("redaction", tmp_path_factory.mktemp("documents") / "package", request)


def test_settings_choose_languages_and_forms(package, tmp_path):
    rows = list(DOCUMENTS.rows(package))
    assert len(rows) == 40
    assert {row.language for row in rows} == {"de", "fr"}
    assert {row.form for row in rows} == {"chat", "email"}
    with pytest.raises(SynthWorldError, match="'en', 'de', 'es' or 'fr'"):
        api.build("redaction", tmp_path / "p", api.Request(settings={"languages": "it"}))


def test_token_tags_give_the_spans_back(package):
    for row in flat.TABLE.rows(package):
        found = []
        for token, start, tag in zip(row.tokens, row.token_starts, row.ner_tags, strict=True):
            assert row.text.startswith(token, start)
            if tag != "O":
                first = start if tag[0] == "B" else found.pop()[0]
                found.append((first, start + len(token), tag[2:]))
        assert found == [(span.start, span.end, span.label) for span in row.true_spans]
        assert "".join(row.tokens) == "".join(row.text.split())


@pytest.mark.parametrize(
    "damage",
    [
        lambda spans: [replace(spans[0], start=spans[0].start + 1), *spans[1:]],
        lambda spans: [replace(spans[0], parts=()), *spans[1:]],
        lambda spans: [spans[0], *spans],
        lambda spans: [*spans, replace(spans[0], document_id="absent")],
    ],
)
def test_answers_that_do_not_fit_are_refused(package, damage, monkeypatch):
    assert truth.check(package) == ["spans"]
    spans = damage(list(SPANS.rows(package)))
    monkeypatch.setattr(truth, "SPANS", type("Damaged", (), {"rows": lambda _: spans}))
    with pytest.raises(SynthWorldError):
        truth.check(package)


@pytest.mark.slow
def test_workers_change_nothing(tmp_path):
    request = api.Request(size=8 * documents.SHARD, settings={"forms": "message"})
    one, two = (api.build("redaction", tmp_path / str(n), request, workers=n) for n in (1, 2))
    assert one.evaluator.digest == two.evaluator.digest
