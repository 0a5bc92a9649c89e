"""People's own score sheets.

    cells → a role for each row and column (`mapping`) → games (`reader`, `hands`)

Only `guess`, `columns` and `rows` may be clever. They propose a mapping, with the role `UNKNOWN` where they
are not sure, and the user's answers overrule them. The reader follows the mapping, and asks about the rest.
"""
