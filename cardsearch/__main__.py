"""`python -m cardsearch` is the command line."""

from cardsearch.cli import main

if __name__ == "__main__":
    main()
