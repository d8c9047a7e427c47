# A sample workflow. Copy it to .github/workflows/, and put soroprof's repository and one of its
# commits in `uses`. Here `./` stands for them, so that actionlint checks the inputs.
name: Contract costs

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  # Pull requests share the cache that this run leaves, and so do not each build soroprof.
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  costs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          tests: true
          tolerance: "0.5"
          # A pull request with this label has only its cost gated.
          behaviour: ${{ !contains(github.event.pull_request.labels.*.name, 'changes behaviour') }}
