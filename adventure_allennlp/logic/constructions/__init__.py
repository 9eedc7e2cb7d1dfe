"""Each construction, described once. A rule writes it out, and `explain` recognises it."""
