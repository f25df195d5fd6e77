"""Uploading a folder to the Hub in one commit, so that a repository never holds half a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from json import JSONDecodeError
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from modeling_frames.errors import InputError
from modeling_frames.writing import files_in, stale_model_files

_CAUSES = {
    401: "The Hub does not accept the token. Log in again with `hf auth login`.",
    402: "That needs a paid plan, as any Gradio Space does. `framesem demo` shows the same page on your own machine.",
    403: "The token may not write there. It needs write access, and the owner must be you or your organisation.",
    429: "The Hub has had too many requests. Try again later.",
}


@dataclass
class Repository:
    """A Hub repository to publish to. The constructor checks the name, and sends nothing."""

    repo_id: str
    revision: str | None = None
    private: bool | None = None
    kind: str = "model"
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        try:
            validate_repo_id(self.repo_id)
        except HFValidationError:
            raise InputError(f"{self.repo_id!r} is not a repository's name, which looks like OWNER/NAME.") from None

    def check_token(self) -> None:
        self.token = (self.token or get_token() or "").strip()
        if not self.token:
            raise InputError("Publishing needs a Hub token that may write. Run `hf auth login`, or set HF_TOKEN.")
        if not self.token.isascii() or not self.token.isprintable():
            raise InputError("The Hub token has a line break or another odd character in it. Copy it again.")

    def create(self) -> None:
        """Make the repository and its branch, unless they exist. `repo_id` then has its owner."""
        self.check_token()
        api, sdk = HfApi(token=self.token), "gradio" if self.kind == "space" else None
        with self._explained():
            options = {"private": self.private, "repo_type": self.kind, "space_sdk": sdk, "exist_ok": True}
            self.repo_id = api.create_repo(self.repo_id, **options).repo_id  # type: ignore[arg-type]
            # Asking for a private repository does not change one that exists.
            if self.private and api.repo_info(self.repo_id, repo_type=self.kind).private is False:
                raise InputError(f"{self.repo_id} exists and is public. Make it private on the Hub, or name another.")
            if self.revision not in (None, "main") and not str(self.revision).startswith("refs/pr/"):
                api.create_branch(self.repo_id, branch=self.revision, repo_type=self.kind, exist_ok=True)

    def check_access(self) -> None:
        """Refuse a token that cannot write. `create` passes such a token if the repository exists."""
        with self._explained():
            try:
                HfApi(token=self.token).auth_check(self.repo_id, repo_type=self.kind, write=True)
            except HfHubHTTPError as error:
                # A mirror may not offer the check, and then the commit will tell.
                if error.response.status_code in (401, 403):
                    raise

    def commit(self, folder: Path) -> str:
        """Upload a folder, delete the files of ours that it no longer has, and return the commit's id."""
        api, new = HfApi(token=self.token), files_in(folder)
        where: dict[str, Any] = {"repo_type": self.kind, "revision": self.revision}
        with self._explained():
            info: Any = api.repo_info(self.repo_id, **where)
            old = [file.rfilename for file in info.siblings or ()]
            # A Space has folders of ours: the packages, and perhaps a model.
            folders = tuple({name.partition("/")[0] + "/" for name in new})
            stale = {*stale_model_files(old, new), *(name for name in old if name.startswith(folders))} - set(new)
            additions = [CommitOperationAdd(name, folder / name) for name in new]
            changes: list[CommitOperation] = [*additions, *map(CommitOperationDelete, sorted(stale))]
            return api.create_commit(self.repo_id, changes, commit_message="Publish with framesem", **where).oid

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        # The client wraps failures in its own, its HTTP library's and Python's exceptions.
        except Exception as error:
            cause = " ".join(_cause(error).replace(str(self.token), "***").split())
            raise InputError(
                f"Cannot publish to {self.repo_id}. {cause} Your files are unchanged, and no part of the model is "
                "published without the rest."
            ) from None


def _cause(error: BaseException) -> str:
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        usual = "The Hub failed. Try again later." if status >= 500 else "The Hub refused."
        said = f": {error.server_message}" if error.server_message else ""
        return f"{_CAUSES.get(status, usual)} (HTTP {status}{said})"
    if isinstance(error, JSONDecodeError):
        return "The Hub failed, and sent an error page. Try again later."
    if isinstance(error, RuntimeError) and error.__cause__:
        return _cause(error.__cause__)
    is_connection = isinstance(error, ConnectionError) or type(error).__module__.startswith("http")
    return (
        f"The {'connection to the Hub' if is_connection else 'upload'} failed ({str(error) or type(error).__name__})."
    )
