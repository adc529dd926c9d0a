"""The command: building the book, reports, course editions and synthetic networks."""
