"""Reading and changing Fortran source: the one lexer, the outline of its units, and the rules that use them."""
