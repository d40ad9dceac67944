"""Tools for the person who builds the machine: checks, tables and printouts."""
