"""Upload a model to the Hugging Face Hub, complete, in one commit."""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from framesem.cli.flags import MODEL_HELP
from framesem.hub.upload import Repository
from modeling_frames.writing import files_in


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help=f"{MODEL_HELP}; 'parser' is the bundled parser")
    command.add_argument("repo_id", metavar="REPO_ID", help="OWNER/NAME; it is made if it does not exist")
    command.add_argument("--private", action="store_true", help="make it private, and refuse a public one")
    command.add_argument("--revision", help="the branch, which is made if it does not exist (default: main)")
    command.add_argument("--space", action="store_true", help="upload the demo, with this model, as a (paid) Space")
    command.add_argument("--dry-run", action="store_true", help="list the files and send nothing")


def run(arguments: Namespace) -> None:
    kind = "space" if arguments.space else "model"
    repository = Repository(arguments.repo_id, arguments.revision, arguments.private or None, kind)
    if not arguments.dry_run:
        repository.check_token()

    from framesem.hub.folders import publish, write_repository
    from framesem.hub.licenses import warn_if_non_commercial
    from framesem.hub.space import write_space

    warn_if_non_commercial(arguments.model)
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
