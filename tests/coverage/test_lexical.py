import re
import subprocess

import pytest

import transect
from tests.coverage.trees import ENGLISH, conllu
from transect.methods.coverage.lexical import lemmas_to_add

TEXT = ["The quake hit the hotel.", "Mary felt 2 quakes.", "The dog sleeps."]
PLAIN = ["El quake golpeó el hotel.", "Mary sintió 2 quakes.", "El perro duerme."]
REFERENCE = ["El sismo golpeó el hotel.", "Mary sintió 2 sismos.", "El perro duerme."]


def lexical(system, text=TEXT, **options):
    return transect.run_coverage({"mt": system}, sources=text, **options).systems[0].lexical


def lacking(found):
    return [(word.lemma, word.pos, word.occurrences) for word in found.missing]


def test_marks_count_by_lemma_and_frequency():
    found = lexical([line.replace("quake", "*quake").replace("Mary", "*Mary") for line in PLAIN])
    assert (found.basis, found.words) == ("marks", 10)
    assert found.coverage.value == pytest.approx(8 / 10)
    assert lacking(found) == [("quake", "NOUN", 2)]
    assert found.missing[0].forms == ("quake", "quakes")


def test_a_word_is_named_only_if_it_is_mostly_left_in_several_places():
    def named(outputs, text):
        return [word.lemma for word in lemmas_to_add(lexical(outputs, text))]

    assert named(PLAIN, TEXT) == ["quake"]
    assert named(["El quake siguió a un quake."], ["The quake followed a quake."]) == []
    assert named([*PLAIN, *["Un sismo llegó."] * 3], [*TEXT, *["A quake came."] * 3]) == []


def test_a_few_loanwords_in_a_good_translation_are_not_named():
    text = ["The quake hit.", "A quake came.", *[f"The dog sleeps on day {n}." for n in range(30)]]
    outputs = [
        "El quake golpeó.",
        "Un quake llegó.",
        *[f"El perro duerme el día {n}." for n in range(30)],
    ]
    found = lexical(outputs, text)
    assert lacking(found) == [("quake", "NOUN", 2)] and lemmas_to_add(found) == []


def test_a_word_of_both_languages_is_not_missing():
    assert lacking(lexical(PLAIN, references=[REFERENCE])) == [("quake", "NOUN", 2)]
    inflected = lexical([*PLAIN, "Los hoteles cerraron."], [*TEXT, "The hotels closed."])
    assert lacking(inflected) == [("quake", "NOUN", 2)]


def test_an_untranslated_word_inside_chinese():
    outputs = ["quake袭击了旅馆。", "Mary感到了2次地震。", "狗在睡觉。"]
    assert lacking(lexical(outputs)) == [("quake", "NOUN", 1)]


def test_a_system_that_copies_knows_nothing():
    assert lexical(TEXT, references=[REFERENCE]).coverage.value == 0


def test_empty_outputs_are_not_knowledge():
    assert lexical(["", "", ""]).coverage.value is None


def test_a_pair_is_asked_directly(lines):
    found = lexical("pair:eng-spa", lines)
    assert found.basis == "dictionaries"
    assert lacking(found)[0] == ("quake", "NOUN", 2)


def upper_but(*unknown):
    def translate(segments):
        def word(match):
            return f"*{match[0]}" if match[0] in unknown else match[0].upper()[::-1] + "X"

        return [re.sub(r"\w+", word, segment) for segment in segments]

    return translate


def test_a_databases_words_are_tried_on_a_black_box(lines):
    database = transect.build_structure_database(lines)
    found = transect.run_coverage({"mt": upper_but("quake", "key")}, database).systems[0].lexical
    assert lacking(found) == [("quake", "NOUN", 2), ("key", "NOUN", 1)]
    assert found.coverage.value == pytest.approx(1 - 3 / database.words.total())


def test_test_sentences_have_no_word_that_any_system_lacks(lines):
    systems = {"a": upper_but("quake", "key"), "b": upper_but("bridge", "army")}
    trial = transect.run_coverage(systems, sources=lines).trial
    assert trial.untestable == (0, 0)
    assert not any("*" in output for column in trial.outputs.values() for output in column)
    substituted = [each for each in trial.sentences if each.original]
    assert "The bridge was built by the army." in {each.original for each in substituted}
    for each in substituted:
        assert each.structure in transect.find_structures([each.text])[0].structures


def test_files_cannot_translate_substitutes_so_the_structure_is_reported():
    trial = transect.run_coverage({"mt": PLAIN}, sources=TEXT, references=[REFERENCE]).trial
    assert [each.text for each in trial.sentences] == ["The dog sleeps."]
    assert trial.untestable == (1, pytest.approx(2 / 3))


def test_the_plural_of_an_acronym_is_a_name_too():
    text = ["The angry MPs bought some DVDs."]
    assert {word.lemma for word in lexical(text, text).missing} == {"the", "angry", "buy", "some"}


def test_another_languages_treebank_is_not_taken_for_english(write, lines):
    tree = "狗/狗/NOUN/NN/2/nsubj 睡觉/睡觉/VERB/VV/0/root"
    chinese = transect.build_structure_database(write("zh.conllu", conllu(tree)))
    with pytest.raises(transect.TransectError, match="the treebank is not English"):
        transect.run_coverage(["pair:eng-spa"], chinese)
    english = transect.build_structure_database(lines)
    english.merge(transect.build_structure_database(write("en.conllu", conllu(*ENGLISH.values()))))
    for first, second in (english, chinese), (chinese, english):
        with pytest.raises(transect.TransectError, match="cannot be joined"):
            first.merge(second)


def test_a_substitute_fits_the_words_around_it():
    text = ["He has slept.", "Has she slept?", "I had waved at him.", "He joined the group."]
    text += ["We need water.", "Will he have yelled at them?", "They have not wanted gruel."]
    trial = transect.run_coverage({"mt": upper_but("yelled", "gruel")}, sources=text).trial
    assert {each.text for each in trial.sentences if each.original} == {
        "Will he have waved at them?",
        "They have not wanted water.",
    }


def test_a_pair_marks_no_word_of_its_test_sentences_not_even_a_name(program):
    text = ["Kovacic has scored.", "Peter sleeps.", "The QZX was sold.", "The house is big."]
    trial = transect.run_coverage(["pair:eng-spa"], sources=text).trial
    tested = "\n".join(each.text for each in trial.sentences)
    command = [program("apertium"), "eng-spa"]
    marked = subprocess.run(command, input=tested, capture_output=True, text=True, check=True)
    assert "*" not in marked.stdout
    assert "Wilson has scored." in tested


def test_a_pair_that_parses_knows_every_form_of_its_lemmas():
    text = ["She lent him a book.", "He is reading.", "The sun rose.", "They saw the zorbs."]
    assert lacking(lexical("pair:eng-zho", text)) == [("zorb", "NOUN", 1)]
