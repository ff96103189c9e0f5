# Copy to .github/workflows/. It expects Kapok's source as the submodule tools/kapok.
name: kapok check
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build Kapok
        run: |
          sudo tools/kapok/mk/packages install build
          make -C tools/kapok -j"$(nproc)"
      - name: Annotate the changes, and fail on an error
        run: tools/kapok/build/bin/kapok check --format=github src
      - name: Write SARIF
        if: ${{ !cancelled() }}
        run: tools/kapok/build/bin/kapok check --format=sarif -o kapok.sarif src || test $? = 1
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: kapok.sarif
