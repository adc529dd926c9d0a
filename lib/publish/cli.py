"""The ``routebook`` command. Each subcommand imports what it needs only when it runs."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from lib.publish.file_options import add_generate, add_report
from lib.publish.sizes import SIZES


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status."""
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        print(f"routebook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("routebook: interrupted; earlier results are as they were.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="routebook", description="Roads and Routes: how transport networks grow."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="execute and render the book into _build/html")
    build.add_argument("chapters", nargs="*", metavar="CHAPTER", help="run only these")
    build.add_argument("--size", choices=SIZES, default="standard", help="default: standard")
    _add_networks(build)
    build.set_defaults(run=_build)

    fetch = commands.add_parser("fetch", help="download the airline paper's two networks")
    fetch.set_defaults(run=_fetch)

    pair = commands.add_parser("pair", help="write chapters' .ipynb files from their .md files")
    pair.add_argument("chapters", nargs="*", metavar="CHAPTER", help="default: all")
    pair.set_defaults(run=_pair)

    add_report(commands)
    add_generate(commands)
    return parser


def _add_networks(command: argparse.ArgumentParser) -> None:
    command.add_argument("--country", help="the highway network that the chapters work on")
    command.add_argument("--airline", help="the airline network that the chapters work on")


def _networks(arguments: argparse.Namespace) -> dict[str, str]:
    """The networks chosen, loaded once so that a wrong name fails before any chapter runs."""
    from lib import airlines, highways

    if arguments.country:
        highways.load(arguments.country)
    if arguments.airline:
        airlines.load(arguments.airline)
    return {key: name for key in ("country", "airline") if (name := getattr(arguments, key))}


def _build(arguments: argparse.Namespace) -> None:
    from lib.publish.build import build
    from lib.publish.contents import book_root

    out, choices = Path.cwd() / "_build", _networks(arguments)
    site = build(book_root(), out, chapters=arguments.chapters, size=arguments.size, **choices)
    print(f"The book is at {(site / 'index.html').as_uri()}")


def _fetch(arguments: argparse.Namespace) -> None:
    from lib import airlines

    folder = airlines.fetch()[0].parent
    print(f"EATN and USATN are in {folder}. The next build adds their pages.")


def _pair(arguments: argparse.Namespace) -> None:
    from lib.publish import contents

    _, pages = contents.contents(contents.book_root())
    for page in contents.select(pages, arguments.chapters) if arguments.chapters else pages:
        if page.is_notebook:
            contents.pair(page.source)
