"""Changes to a tree of files, as text: unified diffs as git and as models write them."""
