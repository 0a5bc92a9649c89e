"""The pocket edition: the same app as static files, run by Pyodide in one phone's browser.

`build` writes the files, with `bundle`. `bytecode` and `phone` run inside Pyodide.
"""
