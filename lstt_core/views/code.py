"""The Python lines that reproduce a view's test."""


def python_code(view, plan=None):
    raise NotImplementedError
