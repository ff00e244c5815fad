"""The areas of the architecture, and the imports between them.

1. `labels` gives each file its area on both sides of a change, by the map of the base, and lists the map's edits.
2. `knots` resolves imports to links between areas. A pair with links both ways is a knot.
3. `link_changes` holds the links on both sides, and reads an area only when it is asked about. `importers` finds the
   unchanged files that a change bears on, and `new_imports` tells a new import from one that moved.
4. `knot_changes` finds the knots and cycles that are tied, deepened or untied, and what runs upward through `layers`,
   directly or by `detours`.

`map_edits` tells what a new map hides, and `standing` what a file may import. `cochange` counts the areas that change
together.

Cannot see coupling through shared state, computed module names, or re-exports followed to their origin.
"""
