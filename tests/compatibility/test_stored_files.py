import hashlib

from tests.compatibility.release import STORED


def test_nothing_that_the_release_wrote_has_changed():
    digest = hashlib.sha256()
    for path in sorted(STORED.glob("[!.]*"), key=lambda path: path.name):
        digest.update(path.name.encode() + path.read_bytes())
    assert digest.hexdigest() == "5cc85808858edbdedd3816378b071af600f77d028689249c4891b60119b3974e"
