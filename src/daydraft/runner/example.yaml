# The tests fail on an import that is missing. The runner sees why, repairs it, and tries again.
# `files` makes the run work in a new folder, so nothing of yours is touched.
states: [has-code]
goal: [tests-pass]
verify: '"$DAYDRAFT_PYTHON" -m unittest -q'

skills:
  - name: check-syntax
    preconditions: [has-code]
    postconditions: [code-compiles]
    command: '"$DAYDRAFT_PYTHON" -m compileall -q .'

  - name: run-tests
    preconditions: [code-compiles, NOT import-missing]
    postconditions: [tests-pass]
    idempotent: true
    command: '"$DAYDRAFT_PYTHON" -m unittest'
    observe:
      - match: ModuleNotFoundError
        adds: [import-missing]

  - name: remove-dead-imports
    preconditions: [import-missing]
    removes: [import-missing]
    command: '"$DAYDRAFT_PYTHON" remove_dead_imports.py bill.py'

files:
  bill.py: |
    import retired_currency_tables


    def split(cents, people):
        share, rest = divmod(cents, people)
        return [share + (person < rest) for person in range(people)]

  test_bill.py: |
    import unittest

    from bill import split


    class Splitting(unittest.TestCase):
        def test_no_cent_is_lost(self):
            self.assertEqual(split(1000, 3), [334, 333, 333])

  remove_dead_imports.py: |
    """Remove the imports of modules that are neither installed nor used."""
    import importlib.util
    import pathlib
    import re
    import sys

    path = pathlib.Path(sys.argv[1])
    source = path.read_text()
    for name in re.findall(r"^import (\w+)$", source, re.MULTILINE):
        if importlib.util.find_spec(name) is None and source.count(name) == 1:
            source = source.replace(f"import {name}\n", "").lstrip()
            print(f"Removed the import of {name}")
    path.write_text(source)
