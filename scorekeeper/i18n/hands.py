"""Why a hand is refused, doubted or flagged, and what correcting it would do."""

from ..rules.problems import N_
from .problems import Params, add_messages
from .translate import _, all_of, ngettext


def _impossible_total(p: Params) -> str:
    values = {key: p[key] for key in ("phase", "points", "lowest", "highest")}
    if p["phase"] is None:
        if p["lowest"] <= p["points"] <= p["highest"]:
            return total_doubt(None, p["most"], p["points"])
        return _(
            "Without the phase laid, %(most)s cards are left. They make %(lowest)s to %(highest)s points,"
            " so %(points)s is not possible.",
            most=p["most"],
            **values,
        )
    if p["most"] == 0:
        return _("Phase %(phase)s takes the whole hand, so no points can be left.", **values)
    if p["points"] == 0:
        return _("Only whoever went out can have 0 points.")
    if p["step"] and p["points"] % p["step"]:
        return _("No cards add up to %(points)s points.", **values)
    return total_doubt(p["phase"], p["most"], p["points"])


def total_doubt(phase: int | None, most: int, points: int | str) -> str:
    """Return why `most` cards, left with this phase laid or with none, cannot make these points."""
    if phase is None:
        return _("No %(most)s cards add up to %(points)s points.", most=most, points=points)
    return ngettext(
        "On Phase %(phase)s only one card can be left, so %(points)s points is not possible.",
        "On Phase %(phase)s at most %(num)s cards can be left, so %(points)s points is not possible.",
        most,
        phase=phase,
        points=points,
    )


def count_doubt(phase: int | None, most: int, held: int | str) -> str:
    """Return why so many cards cannot be left with this phase laid, or with none."""
    if phase is None:
        return _(
            "Without the phase laid, exactly %(most)s cards are left, not %(held)s.", most=most, held=held
        )
    return ngettext(
        "On Phase %(phase)s only one card can be left, not %(held)s.",
        "On Phase %(phase)s at most %(num)s cards can be left, not %(held)s.",
        most,
        phase=phase,
        held=held,
    )


def _would_complete(p: Params) -> str:
    if not p["phases"]:
        return _("%(player)s would have completed no phase.", **p)
    return ngettext(
        "%(player)s would have completed Phase %(phases)s.",
        "%(player)s would have completed Phases %(phases)s.",
        len(p["phases"]),
        player=p["player"],
        phases=all_of(p["phases"]),
    )


add_messages(
    {
        # Refused
        "unknown_player": N_("“%(player)s” is not in this game."),
        "two_out": N_("Only one player can go out."),
        "out_with_points": N_("Whoever went out holds no cards and scores 0."),
        "out_not_laid": N_("Nobody can go out without laying their phase."),
        # Doubted
        "impossible_total": _impossible_total,
        "card_count": lambda p: count_doubt(p["phase"], p["most"], p["held"]),
        # Consequences
        "would_complete": _would_complete,
        "would_not_count": lambda p: ngettext(
            "Hand %(hands)s would be kept but no longer count.",
            "Hands %(hands)s would be kept but no longer count.",
            len(p["hands"]),
            hands=all_of(p["hands"]),
        ),
        "would_count": lambda p: ngettext(
            "Hand %(hands)s would count again.",
            "Hands %(hands)s would count again.",
            len(p["hands"]),
            hands=all_of(p["hands"]),
        ),
        "would_be_flagged": lambda p: ngettext(
            "Hand %(hands)s would no longer fit, and be flagged.",
            "Hands %(hands)s would no longer fit, and be flagged.",
            len(p["hands"]),
            hands=all_of(p["hands"]),
        ),
    }
)
