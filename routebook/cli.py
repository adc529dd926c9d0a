"""The ``routebook`` command. Each subcommand imports what it needs only when it runs."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from lib.core.sizes import SIZES
from routebook.file_options import add_generate, add_report


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status."""
    arguments = _parser().parse_args(argv)
    try:
        if getattr(arguments, "scheduler", None):
            from lib.inference import cluster

            cluster.connect(arguments.scheduler)
            os.environ[cluster.VARIABLE] = arguments.scheduler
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
    build.add_argument("--seed", type=int, default=1, help="default: 1")
    _add_networks(build)
    build.add_argument("--fresh", action="store_true", help="reuse nothing from earlier builds")
    build.add_argument("--pdf", action="store_true", help="also print the book; needs Chromium")
    build.add_argument(
        "--repository",
        type=_repository,
        default="",
        metavar="OWNER/NAME",
        help="the book's home on GitHub, for links to Binder and Colab",
    )
    build.set_defaults(run=_build)

    fetch = commands.add_parser("fetch", help="download the data that may not be shipped")
    fetch.set_defaults(run=_fetch)

    pair = commands.add_parser("pair", help="write chapters' .ipynb files from their .md files")
    pair.add_argument("chapters", nargs="*", metavar="CHAPTER", help="default: all")
    pair.set_defaults(run=_pair)

    add_report(commands)
    add_generate(commands)

    course = commands.add_parser("course", help="write student and instructor notebooks")
    course.add_argument("--out", type=Path, required=True, metavar="DIR")
    course.add_argument("--size", choices=SIZES, help="default: the folder's, or else standard")
    _add_networks(course)
    course.add_argument("--no-figures", action="store_true", help="do not run the chapters")
    course.add_argument(
        "--students", type=Path, metavar="FILE", help="set assignments for these names, one a line"
    )
    course.add_argument("--seed", type=int, help="for the assignments; default: a secret one")
    course.set_defaults(run=_course)

    for name in ("build", "report", "generate", "course"):
        commands.choices[name].add_argument(
            "--scheduler", metavar="ADDRESS", help="grow replicas on this Dask cluster"
        )
    return parser


def _repository(text: str) -> str:
    name = text.removeprefix("https://github.com/").removesuffix("/").removesuffix(".git")
    if name and not re.fullmatch(r"[\w.-]+/[\w.-]+", name):
        raise argparse.ArgumentTypeError(f"{text!r} is not a GitHub repository's OWNER/NAME")
    return name


def _add_networks(command: argparse.ArgumentParser) -> None:
    command.add_argument("--country", help="the highway network that the chapters work on")
    command.add_argument("--airline", help="the airline network that the chapters work on")


def _networks(arguments: argparse.Namespace) -> dict[str, str]:
    """The networks chosen, loaded once so that a wrong name fails before any chapter runs."""
    from lib import airlines, highways

    chosen = {}
    if arguments.country:
        chosen["country"] = highways.load(arguments.country).name
    if arguments.airline:
        chosen["airline"] = airlines.load(arguments.airline).name
        if chosen["airline"] not in airlines.catalog().index:
            raise ValueError(
                f"The chapters cannot be set on {arguments.airline}, which is for the study of "
                "flows. Choose a network of airlines.catalog(), such as us-2026."
            )
    return chosen


def _build(arguments: argparse.Namespace) -> None:
    from routebook.build import PDF, build
    from routebook.contents import book_root

    out, choices = Path.cwd() / "_build", _networks(arguments)
    site = build(
        book_root(),
        out,
        chapters=arguments.chapters,
        size=arguments.size,
        seed=arguments.seed,
        repository=arguments.repository,
        pdf=arguments.pdf,
        fresh=arguments.fresh,
        **choices,
    )
    print(f"The book is at {(site / 'index.html').as_uri()}")
    if arguments.pdf:
        print(f"The PDF is {site / PDF}")


def _course(arguments: argparse.Namespace) -> None:
    from routebook.assignments import assign, roster
    from routebook.contents import book_root
    from routebook.course import course, remembered
    from routebook.records import Handouts

    students = roster(arguments.students) if arguments.students else []
    out, built = Handouts(arguments.out), Path.cwd() / "_build"
    settings = remembered(book_root(), out) | _networks(arguments)
    settings["size"] = arguments.size or settings["size"]
    course(book_root(), out, settings, built=built, run=not arguments.no_figures)
    if students:
        assign(book_root(), out, students, size=settings["size"], seed=arguments.seed)
    for name in out.kept:
        print(f"Left alone, as it has been changed: {name}")
    chosen = ", ".join(f"{name} {value}" for name, value in settings.items())
    print(f"The course ({chosen}) is in {arguments.out}. Its README.md says how to start.")


def _fetch(arguments: argparse.Namespace) -> None:
    from lib.core import downloads

    paths = downloads.fetch()
    print(f"All {len(paths)} files are in {downloads.folder()}. The next build uses them.")


def _pair(arguments: argparse.Namespace) -> None:
    from routebook import contents, starting

    root = contents.book_root()
    toc, pages = contents.contents(root)
    for page in contents.select(pages, arguments.chapters) if arguments.chapters else pages:
        if page.is_notebook:
            for source in page.sources:
                contents.pair(source)
    starting.write_contents(root, toc, pages)
