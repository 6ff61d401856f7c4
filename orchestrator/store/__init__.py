"""The store is the truth: one SQLite file with every run, reply and result. Workers never open it."""
