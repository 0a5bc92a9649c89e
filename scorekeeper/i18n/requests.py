"""Why a request was turned away, or asked about, before it got anywhere near a game."""

from ..rules.problems import N_
from .problems import add_messages

add_messages(
    {
        "bad_request": N_("That request could not be read."),
        "not_json": N_("The body is not JSON: %(cause)s"),
        "too_deep": N_("The JSON is nested more than %(limit)s levels deep."),
        "repeated_key": N_("The key “%(key)s” appears twice in one object."),
        "key_needed": N_("Send a valid family key as “Authorization: Bearer <key>”."),
        "wrong_link": N_("This link is not valid any more. Ask someone at the table to show theirs."),
        "members_only": N_("Only members of the family can do that. Open the family's link to join."),
        "view_only": N_("This link lets you watch the game, but not change it."),
        "families_closed": N_("This server does not take new families."),
        "families_by_members": N_(
            "On this server, a new family is made by someone who is in one already, or on its own computer."
        ),
        "server_busy": N_("The server is busy with other long work. Try again in a moment."),
        "not_found": N_("There is nothing here, or this browser has not been given the link to it."),
        "wrong_method": N_("This address does not take that kind of request."),
        "too_large": N_("That is too large: at most %(limit)s."),
        "wrong_keys": N_(
            "Too many wrong keys: at most %(limit)s a minute. Try again in %(seconds)s seconds."
        ),
        "new_families": N_(
            "Too many new families: at most %(limit)s an hour. Try again in %(seconds)s seconds."
        ),
        "form_expired": N_(
            "This page was open too long, or cookies are blocked. Nothing was saved; send it again."
        ),
        "storage_full": N_("The server's disk is full, so nothing was saved. Free some space and try again."),
        "storage_away": N_("The scores cannot be reached just now. Try again in a moment."),
        "storage_damaged": N_(
            "The server's database is damaged, and is no longer backed up. Whoever runs the server should run"
            " “scorekeeper restore”, which lists the good backups."
        ),
        "server_error": N_("Something went wrong on our side. If you were saving, check whether it arrived."),
    }
)
