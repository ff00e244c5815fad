"""The areas of the architecture, and the imports between them.

A *link* is all imports from one area to another. A *knot* is a pair of areas with links both ways.

`import_check` gives `knot`, `cycle`, `knot-deepened`, `layer` and `forbidden`:

1. `labels` gives each file its area on both sides of the change, by the map of the base.
2. `link_changes` finds the links that the change adds or removes. It reads the changed files, the `importers` that they
   bear on, and any other area only when asked (`lazy_links`).
3. `tangles` decides whether a new link ties a knot or closes a cycle, and which import is at fault.
4. `boundaries` holds `layers` and `forbid`. An import that breaks one blocks if it is new (`new_imports`), and a chain
   through other areas warns (`detours`).
5. `import_findings` words each finding, and lists the doubts that make a block a warning.

`import_rules` asks the same of an import that is not written yet, for advice and for `standing`.

`map_check` gives `unmapped`, and for an edit of the map `relabel`: `labels` finds the files that change their area,
`map_edits` the knots that this hides, `map_findings` words them, and `relabels` joins them into one.

Cannot see coupling through shared state, computed module names, or re-exports followed to their origin.
"""
