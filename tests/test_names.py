"""One word for one thing."""

import ast
from collections import defaultdict

from tests.support import ROOT


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in (*ROOT.glob("orchestrator/**/*.py"), *ROOT.glob("workers/**/*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(file.name)
    assert len(homes) > 200
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
