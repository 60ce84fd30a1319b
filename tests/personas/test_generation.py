import json
import re
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld import personas
from synthworld.ambiguity.generate import pairs as ambiguity
from synthworld.ambiguity.generate.scenarios import SCENARIOS
from synthworld.ambiguity.records import VERDICTS
from synthworld.ambiguity.truth import disposition
from synthworld.core.canonical import canonical
from synthworld.entity_resolution.config import Noise
from synthworld.entity_resolution.generate import sources as resolution
from synthworld.entity_resolution.generate.noise import NOISE
from synthworld.extraction.generate.forms import FORMS
from synthworld.personas import documents, selfchecks
from synthworld.worlds.population import safety
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.towns import rows_in_memory
from tests.personas.helpers import seeds


@given(seeds, st.integers(2, 30))
def test_spans_are_slices_of_their_pages(seed, count):
    corpus = documents.generate_extraction_corpus(seed, count)
    for each in corpus.pages:
        content, end = each.page.content, 0
        for span in each.answer_key.spans:
            assert end <= span.start < span.end
            assert content[span.start : span.end] == span.text == span.text.strip()
            end = span.end
        if each.answer_key.form == "json":
            assert json.loads(content)["entries"]
        for domain in re.findall(r"@([\w.]+\w)", content):
            assert re.fullmatch(r"(\w+\.)?example\.(com|net|org)", domain.lower())
    assert {each.page.purpose for each in corpus.pages} == {"exposure"}
    assert any(not each.answer_key.spans for each in corpus.pages)


def test_pages_vary_and_plain_spans_are_their_persons_values():
    pages = documents.generate_extraction_corpus(1, 200).pages
    people = {
        each.id: canonical(each).decode() for each in personas.generate_world(1, 200).personas
    }
    spans = [(each, span) for each in pages for span in each.answer_key.spans]
    assert {each.answer_key.form for each in pages} == set(FORMS)
    assert len({(span.data_class, span.style) for _, span in spans}) == 8 * 3
    assert (
        sum(not each.page.content[: span.start].isascii() for each, span in spans) > len(spans) / 3
    )
    for each, span in spans:
        if span.style == "plain" and span.data_class in ("email", "username", "national_id"):
            assert f'"{span.text}"' in people[each.answer_key.content_persona_id]


@given(seeds, st.integers(2, 60))
def test_exposures_fit_their_world(seed, count):
    found = selfchecks.corpus_metrics(documents.generate_exposure_corpus(seed, count))
    rates = "script_coverage", "exposure_reference_integrity", "safely_fake_record_rate"
    assert [found[name] for name in rates] == [1, 1, 1]
    assert found["zero_exposure_persona_count"] >= 1 and found["broker_reappearance_count"] >= 1


@given(seeds, st.integers(3, 80))
def test_edges_and_controls_follow_from_public_references(seed, count):
    found = selfchecks.relationship_metrics(documents.generate_relationship_benchmark(seed, count))
    assert found["unilateral_control_integrity"] == found["public_reference_integrity"] == 1
    for kind in ("neighbor", "social"):
        assert found[f"{kind}_reciprocal_evidence_coverage"] == bool(
            found[f"{kind}_relationship_count"]
        )


@settings(max_examples=30)
@given(seeds, st.fixed_dictionaries(dict.fromkeys(NOISE, st.sampled_from([0, 0.5, 1]))))
def test_noise_keeps_records_safe_and_whole(seed, rates):
    lists = rows_in_memory(partial(resolution.town_rows, noise=Noise(**rates)), seed, 60)
    assert all(safety.are_safe(lists[IDENTITIES]))
    for record in lists[IDENTITIES]:
        kinds = [each.kind for each in record.attributes]
        assert kinds and kinds == sorted(set(kinds)) and all(record.fields.values())
    applied = {name for each in lists[MEMBERSHIPS] for name in each.noise}
    assert applied <= {name for name, rate in rates.items() if rate}


def test_default_noise_uses_every_kind_and_other_noise_gives_other_ids():
    usual, clean = (
        rows_in_memory(partial(resolution.town_rows, noise=noise), 1, 300)[MEMBERSHIPS]
        for noise in (Noise(), Noise(typo=0))
    )
    assert {name for each in usual for name in each.noise} == set(NOISE)
    assert {each.record_id for each in usual}.isdisjoint(each.record_id for each in clean)


@given(seeds, st.integers(2, 120))
def test_every_scenario_gets_its_disposition_from_the_rule(seed, count):
    lists = rows_in_memory(ambiguity.town_rows, seed, count)
    records = {record.id: record for record in lists[IDENTITIES]}
    assert all(safety.are_safe(lists[IDENTITIES]))
    for verdict in lists[VERDICTS]:
        assert disposition(*map(records.get, verdict.key)) == verdict.disposition


def test_the_seed_changes_the_mix_of_scenarios():
    mixes = [
        Counter(v.scenario for v in rows_in_memory(ambiguity.town_rows, seed, 2000)[VERDICTS])
        for seed in (1, 2)
    ]
    assert all(set(mix) == set(SCENARIOS) for mix in mixes)
    assert (mixes[0] - mixes[1]).total() > 150  # of 1,000; sampling alone gives about 70


@settings(max_examples=15)
@given(seeds, st.integers(10, 60))
def test_public_documents_hold_no_truth(seed, count):
    records = documents.generate_resolution_benchmark(seed, count)
    text = canonical(
        [
            personas.generate_extraction(seed, count)[0],
            documents.generate_risk(seed, count)[0],
            documents.generate_relationship_benchmark(seed, count).public,
            records.public,
        ]
    ).decode()
    hidden = [each.entity_id for each in records.answer_key.record_memberships]
    hidden += [each.pack for each in records.answer_key.adversarial_cases]
    hidden += [
        "persona-",
        "entity_id",
        '"spans"',
        '"band"',
        '"score"',
        "negative_control",
        "reciprocal",
    ]
    assert [each for each in hidden if each in text] == []


@pytest.mark.slow
@pytest.mark.parametrize("count", [2, 3, 4, 10])
def test_tiny_worlds_work_for_many_seeds(count):
    for seed in range(300):
        assert documents.generate_extraction_corpus(seed, count).pages
        assert rows_in_memory(ambiguity.town_rows, seed, count)[VERDICTS]
        assert documents.generate_relationship_benchmark(seed, max(count, 3)).public
        assert documents.generate_resolution_benchmark(seed, 10).answer_key.adversarial_cases


def test_decoys_are_other_residents_values_from_many_towns_and_schools():
    keys = [each.answer_key for each in documents.generate_extraction_corpus(1, 200).pages]

    def plain(kind, data_class):
        spans = (span for key in keys for span in getattr(key, kind))
        return {s.text for s in spans if (s.data_class, s.style) == (data_class, "plain")}

    assert all(key.decoys for key in keys)
    assert not any({s.text for s in key.spans} & {s.text for s in key.decoys} for key in keys)
    assert plain("decoys", "education") == plain("spans", "education")
    assert len(plain("spans", "education")) >= 10
    assert len({text.split()[-3] for text in plain("spans", "address")}) >= 4
