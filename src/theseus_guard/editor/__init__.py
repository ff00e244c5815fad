"""`theseus lsp`: the gate in an editor.

`checkout` judges the files on disk with the editor's unsaved text in their place, `diagnostics` turns the findings into
the protocol's types, and `server` answers the editor.
"""
