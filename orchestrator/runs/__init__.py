"""A run from start to end: fetching replies, planning jobs, storing results and reporting progress."""
