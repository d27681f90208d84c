"""The table in a browser. It routes requests to `api`, and draws what `results` says."""
