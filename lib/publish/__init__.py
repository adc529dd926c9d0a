"""Executing and rendering the book, reports and course editions, and the command line."""
