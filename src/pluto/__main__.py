"""`python -m pluto`."""

from pluto.cli import main

if __name__ == "__main__":
    main()
