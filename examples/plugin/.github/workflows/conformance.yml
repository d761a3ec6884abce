name: Conformance

on: [push, pull_request]

permissions:
  contents: read

jobs:
  treeproof:
    runs-on: ubuntu-latest
    env:
      # A repository variable: git+URL of treeproof, pinned with @COMMIT.
      TREEPROOF: ${{ vars.TREEPROOF }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "${TREEPROOF:?Set the repository variable TREEPROOF}" .
      - run: pytest --pyargs treeproof.spec_tests --backend example -n 2
      - name: Put the clauses in the job summary
        if: ${{ !cancelled() }}
        run: treeproof matrix example --markdown "$GITHUB_STEP_SUMMARY"
