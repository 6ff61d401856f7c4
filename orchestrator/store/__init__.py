"""The store: one SQLite file with every run, reply and result. Workers never open it."""
