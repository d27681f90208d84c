"""The results of the commands that search, solve or check any game."""
