"""The first area map, which `theseus init` proposes. `rows` draws the areas, and `offers` finds rules that hold."""
