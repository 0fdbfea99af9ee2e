"""Lets a result show itself, although all that draws lies in the layers above it."""

from importlib import import_module
from types import ModuleType
from typing import ClassVar


class Displayed:
    # The package names this module when it is imported. It loads when something is first shown.
    presenter_name: ClassVar[str]

    @property
    def _presenter(self) -> ModuleType:
        return import_module(Displayed.presenter_name)

    def _repr_html_(self) -> str:
        return str(self._presenter.to_html(self))
