"""One module for each way of spelling out a rule. They read a `stream` of tokens, so they serve any language."""
