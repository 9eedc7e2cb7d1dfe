"""Getting what `pip install` leaves out: packages, language data and public data sets."""
