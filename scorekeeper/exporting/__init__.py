"""Exporting: the JSON `document`, the `tables` of CSV and XLSX, a play for `bgstats`, and their `files`."""
