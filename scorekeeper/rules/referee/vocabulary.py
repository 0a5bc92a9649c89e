"""The words for cards in each language. They are model-made, and are matched without case or accents."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..cards import Colour


@dataclass(frozen=True)
class Vocabulary:
    """Each text is a list of words. `_` joins the words of a phrase."""

    #: For 1 to 12, separated by commas.
    numbers: str
    number_plurals: str
    #: What makes a plural of digits, as in "7s".
    digit_endings: str
    colours: Mapping[Colour, str]
    wild: str
    wilds: str
    skip: str
    skips: str
    #: Words that say how many and are never a card.
    counts: Mapping[int, str]
    times: str
    through: str
    #: Between groups.
    plus: str
    #: Between cards.
    pauses: str
    fillers: str
    #: "Sept rouge" rather than "red seven".
    colour_follows: bool = False


VOCABULARIES = {
    "en": Vocabulary(
        numbers="one won, two too, three, four for, five, six, seven, eight ate, nine, ten, eleven, twelve",
        number_plurals="ones, twos, threes, fours, fives, sixes, sevens, eights, nines, tens, elevens,"
        " twelves",
        digit_endings="s es",
        colours={
            Colour.RED: "red",
            Colour.BLUE: "blue purple violet",
            Colour.GREEN: "green",
            Colour.YELLOW: "yellow",
        },
        wild="wild wildcard wild_card joker",
        wilds="wilds wildcards wild_cards jokers",
        skip="skip skip_card",
        skips="skips skip_cards",
        counts={
            1: "a an single another",
            2: "pair a_pair couple a_couple double",
            3: "triple",
            4: "quadruple",
        },
        times="times",
        through="through thru to up_to down_to",
        plus="plus",
        pauses="and then comma",
        fillers="i have got of the from card cards set run a_set a_run",
    ),
    "de": Vocabulary(
        numbers="eins, zwei zwo, drei, vier, fünf fuenf, sechs, sieben, acht, neun, zehn, elf, zwölf zwoelf",
        number_plurals="einsen einser, zweien zweier, dreien dreier, vieren vierer, fünfen fünfer,"
        " sechsen sechser, siebenen siebener siebner sieben, achten achter, neunen neuner, zehnen zehner,"
        " elfen elfer, zwölfen zwölfer",
        digit_endings="er en ern",
        colours={
            Colour.RED: "rot rote roter roten rotes",
            Colour.BLUE: "blau blaue blauer blauen blaues lila violett violette violetter violetten",
            Colour.GREEN: "grün grüne grüner grünen grünes gruen gruene",
            Colour.YELLOW: "gelb gelbe gelber gelben gelbes",
        },
        wild="joker jokerkarte",
        wilds="joker jokern jokerkarten",
        skip="aussetzen aussetzer aussetzkarte aussetzen_karte",
        skips="aussetzen aussetzer aussetzkarten aussetzen_karten",
        counts={
            1: "ein eine einen einmal",
            2: "paar ein_paar pärchen ein_pärchen zweimal zwilling ein_zwilling",
            3: "dreimal drilling ein_drilling",
            4: "viermal vierling ein_vierling",
            5: "fünfmal fünfling ein_fünfling",
            6: "sechsmal",
            7: "siebenmal",
            8: "achtmal",
        },
        times="mal",
        through="bis",
        plus="plus",
        pauses="und dann komma",
        fillers="ich habe hab von aus die der den karte karten folge eine_folge straße eine_straße",
    ),
    "es": Vocabulary(
        numbers="uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce",
        number_plurals="unos, doses, treses, cuatros, cincos, seises seis, sietes, ochos, nueves, dieces,"
        " onces, doces",
        digit_endings="s es",
        colours={
            Colour.RED: "rojo roja rojos rojas",
            Colour.BLUE: "azul azules morado morada morados moradas violeta violetas lila lilas púrpura",
            Colour.GREEN: "verde verdes",
            Colour.YELLOW: "amarillo amarilla amarillos amarillas",
        },
        wild="comodín joker",
        wilds="comodines jokers",
        skip="salto saltar carta_de_salto",
        skips="saltos cartas_de_salto",
        counts={
            1: "un una otro",
            2: "par un_par pareja una_pareja doble",
            3: "trío un_trío triple",
            4: "cuarteto un_cuarteto",
            5: "quinteto un_quinteto",
        },
        times="veces por",
        through="a al hasta",
        plus="más",
        pauses="y e luego coma",
        fillers="tengo de del el la los las desde carta cartas escalera una_escalera grupo un_grupo",
        colour_follows=True,
    ),
    "fr": Vocabulary(
        numbers="un, deux, trois, quatre, cinq, six, sept, huit, neuf, dix, onze, douze",
        number_plurals="un uns, deux, trois, quatre, cinq, six, sept, huit, neuf, dix, onze, douze",
        digit_endings="s",
        colours={
            Colour.RED: "rouge rouges",
            Colour.BLUE: "bleu bleue bleus bleues violet violette violets violettes mauve mauves",
            Colour.GREEN: "vert verte verts vertes",
            Colour.YELLOW: "jaune jaunes",
        },
        wild="joker",
        wilds="jokers",
        skip="passe passer passe_ton_tour passe_tour",
        skips="passes",
        counts={1: "une", 2: "paire une_paire double", 3: "brelan un_brelan triple", 4: "carré un_carré"},
        times="fois",
        through="à au jusqu'à jusqu'au",
        plus="plus",
        pauses="et puis virgule",
        fillers="j'ai de du des le la les carte cartes suite une_suite série une_série",
        colour_follows=True,
    ),
}
