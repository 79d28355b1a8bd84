name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    # Debian, because the tests use its Chromium, pandoc, Octave and R.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run
