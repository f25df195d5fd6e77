"""framesem publish"""

import tempfile
from argparse import Namespace
from pathlib import Path

from framesem._hub.upload import Repository, files_in
from framesem._tasks.bundled import check_model_name


def run(arguments: Namespace) -> None:
    check_model_name(arguments.model)
    kind = "space" if arguments.space else "model"
    repository = Repository(arguments.repo_id, arguments.revision, arguments.private or None, kind)
    if not arguments.dry_run:
        repository.check_token()

    from framesem._hub.folders import publish, write_repository
    from framesem._hub.space import write_space

    write = write_space if arguments.space else write_repository
    if not arguments.dry_run:
        commit = publish(arguments.model, repository, write)
        print(f"Published the {kind} {repository.repo_id} at the commit {commit}")
        return
    with tempfile.TemporaryDirectory() as folder:
        write(arguments.model, Path(folder), repository.repo_id)
        for name in files_in(Path(folder)):
            print(f"{Path(folder, name).stat().st_size:>13,}  {name}")
    print(f"Nothing was sent. These files would go to the {kind} {repository.repo_id}, in one commit.")
