"""Show where framesem's caches are, or clear them."""

from argparse import ArgumentParser, Namespace

from framesem.models.caches import cache_root, clear_caches, find_caches


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("--clear", action="store_true", help="delete them; what is needed is made again")
    command.add_argument("--cache-dir", help="the --cache_dir of a training run, to use in place of the usual folder")


def run(arguments: Namespace) -> None:
    caches = (clear_caches if arguments.clear else find_caches)(arguments.cache_dir)
    for cache in caches:
        print(f"{cache.size / 1e6:>9,.1f} MB  {cache.folder}  {cache.contents}")
    total = sum(cache.size for cache in caches) / 1e6
    print(f"{'Deleted' if arguments.clear else 'In all:'} {total:,.1f} MB in {cache_root(arguments.cache_dir)}")
    print("Downloaded encoders are shared with other programs. `hf cache ls` lists them.")
