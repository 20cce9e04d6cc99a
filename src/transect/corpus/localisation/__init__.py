"""Localisation files: messages by key, and subtitles by time."""
