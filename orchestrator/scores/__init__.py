"""The arithmetic of reports: pass@k, intervals, comparisons, rankings and conclusions. It reads no store."""
