import random

import pytest

from scorekeeper.rules.cards import MAX_CARDS, format_groups
from scorekeeper.rules.problems import Refused
from scorekeeper.rules.referee import LANGUAGES, read_dictation
from scorekeeper.rules.referee.vocabulary import VOCABULARIES


@pytest.mark.parametrize(
    ("language", "text", "cards"),
    [
        ("en", "three 7s, eleven, eleven, wild", "7 7 7 11 11 W"),
        ("en", "Three 7’s and two wilds.", "7 7 7 W W"),
        ("en", "3 7s 2 elevens", "7 7 7 11 11"),
        ("en", "three seven", "3 7"),
        ("en", "one two three four", "1 2 3 4"),
        ("en", "four wild six seven", "4 W 6 7"),
        ("en", "one wild", "W"),
        ("en", "two wild cards and a skip", "W W S"),
        ("en", "I have a pair of nines plus 4 through 7", "9 9 + 4 5 6 7"),
        ("en", "a set of three fives and a run from 9 down to 6", "5 5 5 9 8 7 6"),
        ("en", "red seven, two blue eights, nine green", "R7 B8 B8 G9"),
        ("en", "3x7 + 4-7", "7 7 7 + 4 5 6 7"),
        ("en", "red 3 to 5", "R3 R4 R5"),
        ("en", "R7 7r red 7 W skip + 2", "R7 R7 R7 W S + 2"),
        ("en", "", ""),
        ("xx", "two sixes", "6 6"),
        ("de", "drei Siebenen, elf, elf, Joker", "7 7 7 11 11 W"),
        ("de_AT", "dreimal die Sieben und zwei Joker", "7 7 7 W W"),
        ("de", "rote Sieben, zwei grüne Fünfen, ein Aussetzer", "R7 G5 G5 S"),
        ("de", "vier Joker sechs sieben", "4 W 6 7"),
        ("de", "drei 7er plus vier bis sieben", "7 7 7 + 4 5 6 7"),
        ("es", "tres sietes, once, once, comodín", "7 7 7 11 11 W"),
        ("es", "siete rojo y dos ochos azules más del 4 al 7", "R7 B8 B8 + 4 5 6 7"),
        ("es", "dos comodines y un salto", "W W S"),
        ("fr", "trois 7, onze, onze, joker", "7 7 7 11 11 W"),
        ("fr", "un deux trois quatre", "1 2 3 4"),
        ("fr", "trois fois sept et deux jokers", "7 7 7 W W"),
        ("fr", "un brelan de neuf plus de 4 à 7", "9 9 9 + 4 5 6 7"),
        ("fr", "sept rouge, huit bleu, passe ton tour", "R7 B8 S"),
    ],
)
def test_cards_as_people_say_them(language, text, cards):
    assert format_groups(read_dictation(text, language)) == cards


@pytest.mark.parametrize(
    ("text", "code", "quoted"),
    [
        ("seven banana", "unreadable_card", "banana"),
        ("thirteen", "unreadable_card", "thirteen"),
        ("7.5", "unreadable_card", "7.5"),
        ("two sevens, red", "unreadable_card", "red"),
        ("wild to seven", "unreadable_card", "wild to seven"),
        ("sevens", "count_needed", "sevens"),
        ("twelve ones twelve twos twelve threes", "too_many_cards", None),
        ("seven " * 1000, "too_many_cards", None),
    ],
)
def test_what_cannot_be_read_is_quoted(text, code, quoted):
    with pytest.raises(Refused) as caught:
        read_dictation(text)
    assert [(problem.code, problem.params.get("text")) for problem in caught.value.problems] == [
        (code, quoted)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_jumble_of_words_is_read_or_refused(language):
    spoken = VOCABULARIES[language]
    texts = [*vars(spoken).values(), *spoken.colours.values(), *spoken.counts.values()]
    words = " ".join(text for text in texts if isinstance(text, str)).replace("_", " ").split()
    words += ["7", "R3", "12s", "-", "x", "+", ".", "'", "’", "\u0301", "²", "low", "\n", "\x00", "0"] * 3
    rng, read = random.Random(language), 0
    for _ in range(1500):
        text = rng.choice([" ", " ", " ", ""]).join(rng.choices(words, k=rng.randint(1, 5)))
        try:
            groups = read_dictation(text, language)
        except Refused as refused:
            assert refused.problems
        else:
            assert all(groups) and sum(map(len, groups)) <= MAX_CARDS
            read += 1
    assert read > 200
