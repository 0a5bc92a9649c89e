"""What a cell says: a number, a mark, or one of the words that head rows and columns.

The words are English, German, Spanish and French, with a few of their neighbours.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..dates import find_date, fold_text

TOTALS = range(100_000)
#: More than anyone holds at the end of a hand.
MAX_HAND_POINTS = 250
#: No phase, rank or count of players is higher.
MAX_RANK = 12
PHASE_10 = re.compile(r"\b(?:phase|fase|ph?)[-_ ]?(?:10|ten|zehn|dix|diez)(?!\d)", re.IGNORECASE)
#: Games that the same families keep score of. In lower case, some are ordinary words.
OTHER_GAMES = re.compile(
    r"\b(?:(?i:scrabble|yahtzee|kniffel|rummy|rummikub|romm[eé]|skip-?bo|skyjo|canasta|farkle|cribbage|catan"
    r"|dominoe?s|belote|chinch[oó]n|10\W+(?:dice|dados)|w[uü]rfel\w*)"
    r"|U[Nn][Oo]|Dice|Rami|Skat|Tarot|Wizard|Hearts|Spades)\b"
)
#: Over a column of names.
FIRST_PLACE = re.compile(
    r"(?:1\W*(?:st|er|[oº])?|first|erster?|primero?|premier)(?: ?(?:place|platz|puesto))?", re.IGNORECASE
)
LATER_PLACE = re.compile(
    r"[2-9]\W*(?:nd|rd|th|e|[oº])?(?: ?(?:place|platz|puesto))?"
    r"|(?:second|third|fourth|fifth|sixth)(?: place)?"
    r"|(?:zwei|drit|vier)ter?|segundo|tercero|cuarto|(?:deux|trois|quatr)i[eè]me",
    re.IGNORECASE,
)
#: A lone digit, or any number that no cards add up to, is part of the name.
_NAME_AND_POINTS = re.compile(r"(.*[^\W\d])[ :(]+([0-9]{1,3}[05])\)?")
_DASH = re.compile(r"[-‐‑‒–—―−/]{1,3}|\./\.")
_DECIMAL = re.compile(r"\+?[0-9]{1,9}(?:[.,][0-9]{0,17})?(?:e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"([1-9])[., '’]([0-9]{3})(?:[.,]0+)?")
_WITH_PHASE = re.compile(
    r"(.*?) ?[|/(] ?(?:(?:ph?|phase|fase)\.? ?)?([0-9]{1,3})(?:[.,]0+)?\)?", re.IGNORECASE
)
#: Some write 11 for having finished.
_LAST_PHASE = 11
_MINUS = re.compile(r"[-‐‑‒–—−] ?")
#: Beside the points of someone who laid their phase.
_LAID_MARKS = "*✓✔"
_NUMERIC = re.compile(r"[-−+($€£]?[0-9][0-9., '’]*[)*%$€£]?")
#: The cards of a hand, added up in the cell, perhaps with their sum.
_ADDED = re.compile(r"=?([0-9]{1,3}(?: ?\+ ?[0-9]{1,3})+)(?: ?= ?([0-9]{1,4}))?")
_ABSENT = re.compile(r"n[/.] ?[ad]\.?|na|d\.?n\.?p\.?|absente?|ausente|abwesend|did not play")
_YES = re.compile("1|x|×|[*]|✓|✔|✅|🏆|y|yes|true|j|ja|wahr|si|verdadero|oui|vrai|w|win|won")
_NO = re.compile("0|✗|✘|❌|n|no|false|nein|falsch|falso|non|faux|l|loss|lost")
_AND = re.compile(r"\s*[,;&+/]\s*|\s+(?:and|und|y|et)\s+", re.IGNORECASE)


class Score(NamedTuple):
    #: None for a blank or an X. Below zero, a bonus.
    points: int | None
    phase: int | None = None
    #: A dash: nothing scored in a hand, and no change in running totals.
    dash: bool = False
    #: The player was not in this hand or game.
    absent: bool = False
    #: It is marked as laid, as in `5*`.
    starred: bool = False
    #: What a column of its own says about that.
    laid: bool | None = None

    @property
    def out(self) -> bool:
        """Whether it may be that of whoever went out. A bonus stands in place of their 0."""
        return not self.absent and (self.points or 0) <= 0

    @property
    def is_zero(self) -> bool:
        """Whether it is written as 0."""
        return self.points == 0 and not self.dash


BLANK = Score(None)
NOT_THERE = Score(None, absent=True)


@lru_cache(maxsize=8192)
def read_score(text: str) -> Score | None:
    """Return the cell's score, or None if it has none or could mean two."""
    text = unicodedata.normalize("NFKC", text[:60]).strip()
    if score := _points(text):
        return score
    if (bare := text.strip(_LAID_MARKS + " ")) and (score := _points(bare)):
        return score._replace(starred=True)
    match = _WITH_PHASE.fullmatch(text)
    if match and text.startswith("(") and int(match[2]) > _LAST_PHASE:
        # A bookkeeper's minus, or points that do not count.
        return None
    score = match and _points(match[1])
    return score._replace(phase=int(match[2])) if match and score else None


@lru_cache(maxsize=8192)
def is_figure(text: str) -> bool:
    """Return whether the cell is meant as a number, even if it is no usable score."""
    if _NUMERIC.fullmatch(text) and text.count(".") < 2:
        return True
    return (read_score(text) or BLANK) not in (BLANK, NOT_THERE) and not keyword_of(text)


def count_figures(cells: Iterable[str]) -> int:
    """Return how many of the cells are numbers. Nothing but dashes is a rule, and has none."""
    figures = [cell for cell in cells if cell and is_figure(cell)]
    return 0 if all(map(is_dash, figures)) else len(figures)


@lru_cache(maxsize=4096)
def read_mark(text: str) -> bool | None:
    """Return whether the cell says yes or no, or None if it says neither."""
    word = fold_text(text).strip("\ufe0f") if (number := read_whole(text)) is None else str(number)
    return True if _YES.fullmatch(word) else False if _NO.fullmatch(word) else None


def read_decimal(text: str) -> float | None:
    """Return a number that need not be whole, such as an average."""
    if score := read_score(text):
        return score.points
    with suppress(ValueError):
        return float(text[:20].replace(",", ".")) if is_figure(text) else None
    return None


def in_fives(cells: Sequence[str], share: float = 0.9) -> bool:
    """Return whether this share of the numbers are multiples of five, as the points of cards are."""
    numbers = [number for cell in cells if (number := read_decimal(cell))]
    return sum(number % 5 == 0 for number in numbers) >= share * len(numbers)


def is_place(cell: str, players: int) -> bool:
    """Return whether the cell is a mark, or a place among so many players."""
    ranked = is_figure(cell) and 0 < (read_number(cell) or 0) <= players
    return ranked or read_mark(cell) is not None or is_dash(cell)


def split_names(text: str) -> list[str]:
    """Return the names in a cell such as "Ann & Ben"."""
    return [name for name in _AND.split(text[:500]) if name]


def split_points(text: str) -> tuple[str, int | None]:
    """Return the name in a cell such as "Ann 215", and the points if it has any."""
    match = _NAME_AND_POINTS.fullmatch(text[:100])
    return (match[1], int(match[2])) if match else (text, None)


def is_dash(text: str) -> bool:
    return bool(_DASH.fullmatch(text))


def read_whole(text: str) -> int | None:
    if thousands := _THOUSANDS.fullmatch(text):
        # 1.000 is a thousand in Bonn and one in Boston; 1.005 can only be whole as a thousand and five.
        return None if thousands[2] == "000" and text[1] in ".," else int(thousands[1] + thousands[2])
    if not _DECIMAL.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    whole = int(number.to_integral_value())
    return whole if abs(number - whole) < Decimal("1e-9") and whole in TOTALS else None


@lru_cache(maxsize=4096)
def read_number(text: str) -> int | None:
    """Return the number of a game, a hand or a phase, with or without a word beside it."""
    label = numbered(text)
    if label is None or any(keyword_of(word) is Keyword.TOTAL for word in label[0].split()):
        return read_whole(text)
    return label[1]


def _points(text: str) -> Score | None:
    # An X is read as a blank is: it went out, unless someone else did.
    if text.lower() in ("", "x", "×", "✗", "✘"):
        return BLANK
    if _DASH.fullmatch(text) or text.lower() in ("out", "raus", "aus"):
        return Score(0, dash=True)
    if _ABSENT.fullmatch(text.lower()):
        return NOT_THERE
    if added := _ADDED.fullmatch(text):
        total = sum(map(int, added[1].split("+")))
        return Score(total) if int(added[2] or total) == total else None
    number, _, unit = text.rpartition(" ")
    number = number if keyword_of(unit) is Keyword.POINTS else text
    minus = _MINUS.match(number)
    points = read_whole(number[minus.end() :] if minus else number)
    return None if points is None else Score(-points if minus else points)


class Keyword(Enum):
    HAND = auto()
    COUNTER = auto()
    GAME = auto()
    PLAYER = auto()
    POINTS = auto()
    PHASE = auto()
    LAID = auto()
    TOTAL = auto()
    DATE = auto()
    YEAR = auto()
    MONTH = auto()
    WINNER = auto()
    DEALER = auto()
    PLACE = auto()
    NOTE = auto()
    #: Figures that are not scores.
    OTHER = auto()
    #: Figures that are nobody's scores, but may matter to the table.
    EXTRA = auto()


_SPELLINGS = {
    Keyword.HAND: "hand, hands, round, rounds, rd, rnd, deal, turn, runde, runden, durchgang, mano, manos,"
    " ronda, rondas, manche, manches, tour, donne, main, ronde, rodada, turno",
    Keyword.COUNTER: "no, nr, num, number, nummer, numero, id, index",
    Keyword.GAME: "game, games, match, spiel, partie, partida, juego, jeu, partita, spel,"
    " session, sitzung, sesion, seance, title, titel, titulo, titre",
    Keyword.PLAYER: "player, players, name, names, who, spieler, spielerin, namen, jugador, jugadores,"
    " nombre, joueur, joueurs, nom, speler, naam, giocatore, nome",
    Keyword.POINTS: "score, scores, points, point, pts, pt, punkte, pkt, minuspunkte, strafpunkte, puntos,"
    " ptos, puntuacion, punten, punti, pontos",
    Keyword.PHASE: "phase, phases, ph, fase, fases, level, stufe, etape, nivel, niveau",
    Keyword.LAID: "laid, laid down, made, made it, completed, complete, done, phased, geschafft, ausgelegt,"
    " gelegt, bajada, bajado, completada, posee, reussie",
    Keyword.TOTAL: "total, totals, tot, sum, subtotal, running, cumulative, final, overall, result, summe,"
    " gesamt, gesamtpunkte, gesamtsumme, insgesamt, zwischensumme, zwischenstand, stand, endstand, ergebnis,"
    " suma, totales, acumulado, resultado, somme, totaux, cumul, resultat, totaal, totale, σ, ∑,"
    " grand total, running total, sous total, total general",
    Keyword.DATE: "date, day, when, played, played on, date played, game date, play date, timestamp, datum,"
    " tag, spieltag, fecha, dia, jour, data",
    Keyword.YEAR: "year, yr, jahr, ano, annee, jaar, anno",
    Keyword.MONTH: "month, monat, mes, mois, maand, mese",
    Keyword.WINNER: "winner, winners, winner s, won, won by, out, went out, sieger, siegerin, gewinner,"
    " gewinnerin, gewonnen, ganador, ganadora, ganadores, gagnant, gagnante, gagnants, vainqueur, winnaar,"
    " vincitore",
    Keyword.DEALER: "dealer, dealt by, geber, geberin, kartengeber, repartidor, reparte, donneur,"
    " distributeur",
    Keyword.PLACE: "place, location, where, venue, ort, lugar, lieu",
    Keyword.NOTE: "note, notes, comment, comments, remark, remarks, notiz, notizen, bemerkung, bemerkungen,"
    " kommentar, nota, notas, comentario, comentarios, remarque, remarques, commentaire, commentaires",
    Keyword.OTHER: "rank, ranking, position, pos, seat, average, avg, mean, wins, time, duration, minutes,"
    " mins, difference, diff, platz, rang, platzierung, schnitt, durchschnitt, mittelwert, siege, zeit,"
    " uhrzeit, dauer, minuten, puesto, posicion, media, promedio, victorias, hora, duracion, classement,"
    " moyenne, victoires, heure, duree, margin, winning, losing, lowest, highest, length, low score,"
    " high score, best score, top score, differenz, abstand, vorsprung, diferencia, ecart,"
    " playtime, play time, spielzeit, spieldauer, tiempo, temps",
    Keyword.EXTRA: "bonus, penalty, penalties, handicap, extra, pot, bet, stake, stakes, prize, money, cost,"
    " target, best, worst, record, lead, gap, table, strafe, einsatz, topf, kasse, preis, ziel, rekord,"
    " tisch, bote, apuesta, premio, castigo, mesa, mise, cagnotte, prix, malus, penalite",
}
_WORDS = {spelling: word for word, text in _SPELLINGS.items() for spelling in text.split(", ")}
_TALLIES = re.compile(
    r"(?:total |no of )?"
    r"(?:games|wins|losses|played|spiele|siege|partien|partidas|victorias|parties|victoires)"
    r"(?: (?:played|won|lost|jugadas|ganadas|jouees|gagnees))?"
)
_COUNTED = r"(?:players|hands|rounds|spieler|runden|jugadores|manos|rondas|joueurs|manches)"
_COUNTS = re.compile(
    rf"(?:number|no|num|nr|n|nb|nombre|numero|cantidad|anzahl|zahl|gespielte)(?: of| de| der)? ?{_COUNTED}"
    rf"|(?:{_COUNTED}|player|hand|round) ?(?:count|anzahl|zahl|played|jugadas|jouees)"
)
#: Within a heading these say nothing, and nor do the units of "Duration (min)".
_FILLERS = (
    *("of", "the", "in", "der", "des", "de", "del", "du", "la", "en"),
    *("min", "minutos", "h", "hrs", "hours", "std"),
)
#: The columns that each player may have.
PARTS = (Keyword.POINTS, Keyword.PHASE, Keyword.LAID, Keyword.TOTAL)
_LABEL = re.compile(r"(\D{0,20}?)[ #]*(\d{1,5})(?:[.,]0+)?(?:st|nd|rd|th|\.|\))? ?(\D{0,20})")
#: A remark in brackets, or a time.
_NO_NAME = re.compile(r"[(\[]|\d+:\d\d")
_TOKEN = re.compile(r"[^\s_:()\[\]]+")
_JOINERS = " _-–:.,/([])"


def _fold(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|∑", fold_text(text[:60])))


@lru_cache(maxsize=4096)
def keyword_of(text: str) -> Keyword | None:
    """Return what the whole cell means, or None if it is no heading."""
    folded = _fold(text)
    if text in ("#", "=", "N°", "Nº"):
        return Keyword.TOTAL if text == "=" else Keyword.COUNTER
    if folded in _WORDS:
        return _WORDS[folded]
    if _COUNTS.fullmatch(folded) or is_tally(text):
        return Keyword.OTHER
    # "Total score", "Round no.", "Nom du joueur"
    words = {
        _WORDS.get(part) for index, part in enumerate(folded.split()) if not index or part not in _FILLERS
    }
    if None in words or not words:
        return Keyword.COUNTER if folded.endswith(" id") else None
    if words & {Keyword.YEAR, Keyword.MONTH}:
        # "Year played" is a date, and "Year total" is not.
        return Keyword.DATE if words <= {Keyword.YEAR, Keyword.MONTH, Keyword.DATE} else Keyword.OTHER
    order = (
        Keyword.OTHER,
        Keyword.EXTRA,
        Keyword.WINNER,
        Keyword.DATE,
        Keyword.LAID,
        Keyword.PHASE,
        Keyword.TOTAL,
        Keyword.POINTS,
        Keyword.HAND,
        Keyword.GAME,
    )
    return next((word for word in (*order, Keyword.PLAYER) if word in words), None)


@lru_cache(maxsize=4096)
def numbered(text: str) -> tuple[str, int] | None:
    """Return the words and the number of a label such as "Hand 3", "3rd" or "3"."""
    # "-|3" and "(3)" are a phase without points.
    match = None if re.match(r"[\W_]*[|/(]", text) else _LABEL.fullmatch(fold_text(text))
    return (_fold(match[1] + " " + match[3]), int(match[2])) if match else None


def is_tally(text: str) -> bool:
    """Return whether the text heads a count of whole games."""
    return _TALLIES.fullmatch(_fold(text)) is not None


def label_of(text: str) -> Keyword | None:
    """Return what a numbered label counts, if its words say so."""
    stem, _ = numbered(text) or ("-", 0)
    word = Keyword.HAND if stem in ("", "r", "h") else keyword_of(stem)
    return word if word in (Keyword.HAND, Keyword.GAME, Keyword.PHASE, Keyword.COUNTER) else None


@lru_cache(maxsize=4096)
def could_be_name(text: str) -> bool:
    if not text or _NO_NAME.match(text) or keyword_of(text) or label_of(text):
        return False
    return find_date(text) is None


@lru_cache(maxsize=1024)
def split_heading(text: str) -> tuple[str, Keyword | None]:
    """Return the name and the keyword in a heading such as "Ann Score", "Phase (Ann)" or "ann_total"."""
    tokens = list(_TOKEN.finditer(text[:200]))
    for size in (2, 1):
        if len(tokens) <= size:
            continue
        end, start = tokens[-size].start(), tokens[size - 1].end()
        for name, rest in ((text[:end], text[end:]), (text[start:], text[:start])):
            word = keyword_of(rest)
            if word in PARTS and (size == 1 or all(keyword_of(part) for part in rest.split())):
                return re.sub(r"['’]s$", "", name.strip(_JOINERS)), word
    return text, None
