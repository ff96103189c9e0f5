# Copy to .pre-commit-config.yaml. Naming the folder, rather than the changed files, lets Kapok
# follow calls into the files that did not change.
repos:
  - repo: local
    hooks:
      - id: kapok-check
        name: kapok check
        entry: kapok check src
        language: system
        files: ^src/
        pass_filenames: false
