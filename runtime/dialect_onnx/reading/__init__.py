"""The one reader behind every command: bytes to lines, lines to rows, rows to labelled texts."""
