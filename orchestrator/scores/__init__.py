"""The arithmetic of reports: pass@k, intervals, comparisons and rankings. It reads no store and prints nothing."""
