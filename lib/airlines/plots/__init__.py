"""Figures of multiplexes, shared by the chapters and the reports."""
