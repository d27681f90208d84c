"""Every result's English, JSON and CSV. Each is laid out once, as a `Page`, and nothing here searches or samples."""
