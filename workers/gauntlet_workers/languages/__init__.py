"""How each language's programs are built and tested. Each module offers one `Runner`."""
