"""Repository and Binder buttons, for a build that knows where the repository is."""

import os
import re
from collections.abc import Mapping

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

# The hosts that both the theme and Binder know.
_ADDRESS = re.compile(r"(https://git(?:hub|lab)\.com/[\w.-]+/[\w.-]+?)(?:\.git)?/?")


def address(environment: Mapping[str, str]) -> str | None:
    """From LCC_REPOSITORY, or else from the variables that GitHub Actions sets."""
    if given := environment.get("LCC_REPOSITORY"):
        if match := _ADDRESS.fullmatch(given):
            return match[1]
        raise ConfigError(
            "LCC_REPOSITORY must be https://github.com/OWNER/NAME, "
            f"or the same on gitlab.com, not {given!r}"
        )
    parts = [environment.get(name, "") for name in ["GITHUB_SERVER_URL", "GITHUB_REPOSITORY"]]
    match = _ADDRESS.fullmatch("/".join(parts))
    return match[1] if match else None


def add_buttons(app: Sphinx, config: Config) -> None:
    url = address(os.environ)
    # Set even when there is none, because Jupyter Book's default is its own repository.
    config.html_theme_options["repository_url"] = url or ""
    if url:
        config.html_theme_options.update(
            repository_branch="HEAD",
            use_repository_button=True,
            launch_buttons={
                "binderhub_url": "https://mybinder.org",
                "notebook_interface": "jupyterlab",
            },
        )
