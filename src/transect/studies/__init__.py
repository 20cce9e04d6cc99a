"""Campaigns that put a method's questions to people."""
