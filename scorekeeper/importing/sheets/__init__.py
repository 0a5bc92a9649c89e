"""People's own score sheets.

    cells → a role for each row and column (`mapping`) → questions (`accounts`) → games (`reader`, `hands`)

Only `guess`, `columns`, `rows`, `layout` and `starts` may be clever. They propose a mapping, with the role
`UNKNOWN` where they are not sure, and the user's answers overrule them.
"""
