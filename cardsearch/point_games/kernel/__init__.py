"""The compiled searches. They take integers and arrays, and know the rules only as tables."""
