"""`python -m cardsearch` is the command line."""

from cardsearch.cli import program

if __name__ == "__main__":
    program()
