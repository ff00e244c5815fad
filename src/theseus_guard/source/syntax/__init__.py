"""Source bytes -> what the rest of the product knows about code, for any language that has a `table.Language`.

1. `parsing` gives a tree-sitter tree, within stated limits. `gaps` gets a grammar past valid code that it rejects,
   `unclosed` and `broken` limit what an error costs, and `plain_lines` keeps the comments of what has no tree.
2. `walker` reduces the tree to tokens, with all that a formatter changes taken out.
3. `facts` keeps what every check needs, with a `fingerprint` of each function. It is cached for each blob.
4. `outline` is the close reading, made on demand: the line of every token, and what each of the `comments` governs.

Cannot see types, or what a macro expands to.
"""
