"""The Python API: one thin function a command. Bad input raises `CardsearchError`, and nothing prints."""
