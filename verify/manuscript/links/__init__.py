"""Reads each link as maths, gathers its premises, and decides its status."""
