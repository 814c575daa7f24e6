"""The files of research data sets, one set or format a module."""
