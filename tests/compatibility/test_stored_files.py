import hashlib

import pytest

from tests.compatibility.release import STORED, STORED_1_1

DIGESTS = {
    STORED: "5cc85808858edbdedd3816378b071af600f77d028689249c4891b60119b3974e",
    STORED_1_1: "2189f05b317287c259eabf840310568da81f31681b744f5161e9b4ab54fc4065",
}


@pytest.mark.parametrize("folder", DIGESTS, ids=lambda folder: folder.name)
def test_nothing_that_a_release_wrote_has_changed(folder):
    digest = hashlib.sha256()
    for path in sorted(folder.glob("[!.]*"), key=lambda path: path.name):
        digest.update(path.name.encode() + path.read_bytes())
    assert digest.hexdigest() == DIGESTS[folder]
