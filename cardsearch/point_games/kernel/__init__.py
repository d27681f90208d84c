"""The compiled searches. They take the rules as tables, though that of Hearts knows its own pack."""
