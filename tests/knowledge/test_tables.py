from pathlib import Path

import pytest

from adventure_allennlp import Augmenter, Label
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.rules import build_rules
from adventure_allennlp.knowledge.lexicon import Entry, read_lexicon, read_ppdb, read_sick_rules
from adventure_allennlp.knowledge.relation import Relation

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
LEXICONS = Path(__file__).parents[2] / "fixtures/lexicons"
FILES = {"ppdb": "ppdb.txt", "sick": "sick-rules.tsv", "lexicon": "lexicon.tsv"}
SICK_HEADER = "annotation\truleLhs\truleRhs\n"


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "rules.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("end", "relation"), [("", Relation.EQUIVALENT), (" ||| ForwardEntailment", Relation.ENTAILED)]
)
def test_both_ppdb_versions(file, caplog, end, relation):
    path = file(
        f"[NN] ||| mug ||| cup ||| a=1 b=2 ||| 0-0{end}\r\n\n"
        f"[NP] ||| [NN,1] 's ||| the [NN,1] |||  ||| 0-0{end}\n"
    )
    assert read_ppdb(path) == [Entry("mug", "cup", relation, "NN")]
    assert "left out 1 rule" in caplog.text


def test_sick_rules_lose_their_positions(file):
    path = file(SICK_HEADER + "-1.0\tt-shirt-3 b-52-4\thas-12 gone-13\n1.0\t\tdog-2\n")
    assert read_sick_rules(path) == [Entry("t-shirt b-52", "has gone", Relation.EXCLUSIVE)]


def test_lexicon_as_a_spreadsheet_saves_it(file):
    path = file("Relation;Source;Target;Note\r\nCo-Hyponym;café;tea_room;x\r\n", "utf-8-sig")
    assert read_lexicon(path) == [Entry("café", "tea room", Relation.EXCLUSIVE)]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_ppdb, "cup\tmug\n", r"line 1: 'cup\\tmug'.*\[TAG\] \|\|\| phrase"),
        (read_ppdb, "[NN] ||| a ||| b ||| ||| 0-0 ||| Same\n", "line 1: 'Same'"),
        (read_ppdb, "", "holds no"),
        (read_sick_rules, SICK_HEADER + "yes\ta-1\tb-1\n", "line 2: 'yes' is not a relation"),
        (read_sick_rules, SICK_HEADER, "holds no"),
        (read_lexicon, "cup\tmug\n", "line 1.*source, target, relation"),
        (read_lexicon, "source,target,relation\ncup,mug,same\n", "line 2: 'same'.*synonym"),
        (read_lexicon, "source,target,relation\ncup,,synonym\n", "line 2: the target is empty"),
        (read_lexicon, "source,target,relation\n", "holds no rules"),
    ],
)
def test_bad_file(file, read, text, message):
    with pytest.raises(InputError, match=f"rules.txt.*{message}"):
        read(file(text))


@pytest.mark.parametrize(
    ("name", "mode", "sentence", "expected"),
    [
        ("ppdb", "paper", "A boy is on a beach.", {}),
        ("ppdb", "paper", "They shop at a shop.", {"They shop at a store.": E}),
        ("ppdb", "paper", "He is next to it.", {"He is beside it.": E}),
        ("ppdb", "paper", "No dog is barking.", {"No animal is barking.": E}),
        ("ppdb", "sound", "No dog is barking.", {"No animal is barking.": N}),
        ("ppdb", "sound", "He owns a car.", {"He owns an automobile.": E}),
        ("sick", "paper", "The jug is empty.", {"The jug is full.": C}),
        ("sick", "paper", "He is sitting down.", {"He is having lunch.": N}),
        ("sick", "sound", "He is sitting down.", {}),
        ("sick", "sound", "He feeds a dog.", {"He feeds an animal.": E}),
        ("lexicon", "sound", "The towel is wet.", {"The towel is dry.": C}),
        ("lexicon", "sound", "He owns two boats.", {"He owns two dinghies.": N}),
    ],
)
def test_rules_from_files(name, mode, sentence, expected):
    pairs = Augmenter(build_rules(name, mode, LEXICONS / FILES[name]), mode=mode)(sentence)
    assert {p.hypothesis: p.label for p in pairs if p.premise == sentence} == expected


def test_sound_mode_refuses_a_mined_rule_that_changes_the_word_form(file):
    path = file("[VBG] ||| singing ||| sing ||| ||| 0-0\n")
    assert Augmenter(build_rules("ppdb", "paper", path), mode="paper")("He is singing.")
    assert not Augmenter(build_rules("ppdb", "sound", path))("He is singing.")


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_ppdb, "[NN] ||| {} ||| bar ||| p=1 ||| 0-0\n"),
        (read_sick_rules, SICK_HEADER + "1\t{}-2\tbar-2\n"),
    ],
)
def test_an_accent_saved_apart_from_its_letter_is_joined_to_it(file, read, text):
    assert read(file(text.format("cafe\u0301")))[0].source == "café"
