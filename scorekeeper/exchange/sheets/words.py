"""The words that head rows and columns: English, German, Spanish and French, and a few neighbours."""

import re
from enum import Enum, auto
from functools import lru_cache

from ..dates import find_date, plain


class Word(Enum):
    HAND = auto()
    COUNTER = auto()
    GAME = auto()
    PLAYER = auto()
    POINTS = auto()
    PHASE = auto()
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


_SPELLINGS = {
    Word.HAND: "hand, hands, round, rounds, rd, rnd, deal, turn, runde, runden, durchgang, mano, manos,"
    " ronda, rondas, manche, manches, tour, donne, main, ronde, rodada, turno",
    Word.COUNTER: "no, nr, num, number, nummer, numero, id, index",
    Word.GAME: "game, games, match, spiel, partie, partida, juego, jeu, partita, spel",
    Word.PLAYER: "player, players, name, names, who, spieler, spielerin, namen, jugador, jugadores, nombre,"
    " joueur, joueurs, nom, speler, naam, giocatore, nome",
    Word.POINTS: "score, scores, points, point, pts, pt, punkte, pkt, minuspunkte, strafpunkte, puntos, ptos,"
    " puntuacion, punten, punti, pontos",
    Word.PHASE: "phase, phases, ph, fase, fases, level, stufe, etape, nivel",
    Word.TOTAL: "total, totals, tot, sum, subtotal, running, cumulative, final, overall, result, summe,"
    " gesamt, gesamtpunkte, gesamtsumme, insgesamt, zwischensumme, zwischenstand, stand, endstand, ergebnis,"
    " suma, totales, acumulado, resultado, somme, totaux, cumul, resultat, totaal, totale, σ, ∑, grand total,"
    " running total, sous total, total general",
    Word.DATE: "date, day, when, played, played on, date played, game date, play date, timestamp, datum, tag,"
    " spieltag, fecha, dia, jour, data",
    Word.YEAR: "year, yr, jahr, ano, annee, jaar, anno",
    Word.MONTH: "month, monat, mes, mois, maand, mese",
    Word.WINNER: "winner, winners, winner s, won, won by, out, went out, sieger, siegerin, gewinner,"
    " gewinnerin, gewonnen, ganador, ganadora, ganadores, gagnant, gagnante, gagnants, vainqueur, winnaar,"
    " vincitore",
    Word.DEALER: "dealer, dealt by, geber, geberin, kartengeber, repartidor, reparte, donneur, distributeur",
    Word.PLACE: "place, location, where, venue, ort, lugar, lieu",
    Word.NOTE: "note, notes, comment, comments, remark, remarks, notiz, notizen, bemerkung, bemerkungen,"
    " kommentar, nota, notas, comentario, comentarios, remarque, remarques, commentaire, commentaires",
    Word.OTHER: "rank, ranking, position, pos, seat, average, avg, mean, wins, time, duration, minutes,"
    " mins, difference, diff, platz, rang, platzierung, schnitt, durchschnitt, mittelwert,"
    " siege, zeit, uhrzeit, dauer, minuten, puesto, posicion, media, promedio, victorias,"
    " hora, duracion, classement, moyenne, victoires, heure, duree, margin, winning, losing,"
    " lowest, highest, length, low score, high score, best score, top score, stake, differenz,"
    " abstand, vorsprung, einsatz, diferencia, ecart",
}
_WORDS = {spelling: word for word, text in _SPELLINGS.items() for spelling in text.split(", ")}
_TALLIES = re.compile(
    r"(?:total |no of )?"
    r"(?:games|wins|losses|played|spiele|siege|partien|partidas|victorias|parties|victoires)"
    r"(?: (?:played|won|lost|jugadas|ganadas|jouees|gagnees))?"
)
_PARTS = (Word.POINTS, Word.PHASE, Word.TOTAL)
_LABEL = re.compile(r"(\D{0,20}?)[ #]*(\d{1,5})(?:[.,]0+)?(?:st|nd|rd|th|\.|\))? ?(\D{0,20})")
_TOKEN = re.compile(r"[^\s_:()\[\]]+")
_JOINERS = " _-–:.,/([])"


def _fold(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|∑", plain(text[:60])))


@lru_cache(maxsize=4096)
def word_of(text: str) -> Word | None:
    """What the whole cell means, if it is a heading rather than a name."""
    folded = _fold(text)
    if text in ("#", "=", "N°", "Nº"):
        return Word.TOTAL if text == "=" else Word.COUNTER
    if folded in _WORDS:
        return _WORDS[folded]
    # "Total score", "Round no."
    words = {_WORDS.get(part) for part in folded.split()}
    if None in words or not words:
        return None
    if words & {Word.YEAR, Word.MONTH}:
        # "Year played" is a date, and "Year total" is not.
        return Word.DATE if words <= {Word.YEAR, Word.MONTH, Word.DATE} else Word.OTHER
    order = (Word.OTHER, Word.WINNER, Word.DATE, Word.PHASE, Word.TOTAL, Word.POINTS, Word.HAND, Word.GAME)
    return next((word for word in (*order, Word.PLAYER) if word in words), None)


@lru_cache(maxsize=4096)
def numbered(text: str) -> tuple[str, int] | None:
    """The words and the number of a label such as "Hand 3", "3rd" or "3"."""
    # "-|3" and "(3)" are a phase without points.
    match = None if re.match(r"[\W_]*[|/(]", text) else _LABEL.fullmatch(plain(text))
    return (_fold(match[1] + " " + match[3]), int(match[2])) if match else None


def is_tally(text: str) -> bool:
    """Whether it heads a count of whole games."""
    return _TALLIES.fullmatch(_fold(text)) is not None


def label_of(text: str) -> Word | None:
    """What a numbered label counts, where its words say so."""
    stem, _ = numbered(text) or ("-", 0)
    word = Word.HAND if stem in ("", "r", "h") else word_of(stem)
    return word if word in (Word.HAND, Word.GAME, Word.PHASE, Word.COUNTER) else None


@lru_cache(maxsize=4096)
def could_be_name(text: str) -> bool:
    if not text or text[0] in "([" or word_of(text) or label_of(text):
        return False
    return find_date(text) is None


@lru_cache(maxsize=1024)
def split_heading(text: str) -> tuple[str, Word | None]:
    """ "Ann Score", "Phase (Ann)" and "ann_total" are each a name and a part of that player's columns."""
    tokens = list(_TOKEN.finditer(text[:200]))
    for size in (2, 1):
        if len(tokens) <= size:
            continue
        end, start = tokens[-size].start(), tokens[size - 1].end()
        for name, rest in ((text[:end], text[end:]), (text[start:], text[:start])):
            word = word_of(rest)
            if word in _PARTS and (size == 1 or all(word_of(part) for part in rest.split())):
                return re.sub(r"['’]s$", "", name.strip(_JOINERS)), word
    return text, None
