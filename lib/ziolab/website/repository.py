"""The project's address on GitHub, where it is known, and the addresses that follow from it."""

import os
import posixpath
import re
from dataclasses import dataclass

COLAB_BRANCH = "published-notebooks"  # `ci/publish-notebooks` fills it.


@dataclass(frozen=True, kw_only=True)
class Repository:
    """A repository on GitHub, as OWNER/NAME, and the commit or branch that the site shows."""

    name: str
    revision: str

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    @property
    def install_line(self) -> str:
        """The line that installs this revision in a notebook's kernel."""
        return f'%pip install --quiet "git+{self.url}@{self.revision}"'

    def file_url(self, page: str, target: str) -> str:
        """Where a link on `page` leads on GitHub."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), target))
        return f"{self.url}/blob/{self.revision}/{path}"

    def binder_url(self, page: str) -> str:
        return f"https://mybinder.org/v2/gh/{self.name}/{self.revision}?urlpath=lab/tree/{page}"

    def colab_url(self, download: str) -> str:
        """Return the address at which Colab opens a notebook's downloadable copy.

        Colab opens only files on GitHub. It needs a published copy that installs the library,
        because the committed notebooks cannot know the repository's address.
        """
        return (
            f"https://colab.research.google.com/github/{self.name}/blob/{COLAB_BRANCH}/{download}"
        )


def find_repository() -> Repository | None:
    """The repository that `GITHUB_REPOSITORY` names. GitHub's workflows set it."""
    name = os.environ.get("GITHUB_REPOSITORY", "").strip()
    if not name:
        return None
    revision = os.environ.get("GITHUB_SHA", "").strip() or "main"
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", name):
        raise ValueError(f"GITHUB_REPOSITORY is {name!r}: give OWNER/NAME, as in its address")
    if not re.fullmatch(r"[\w./-]+", revision):
        raise ValueError(f"GITHUB_SHA is {revision!r}: give a commit or a branch")
    return Repository(name=name, revision=revision)
