# For https://pre-commit.com. Kapok has to be installed; see examples/ci/pre-commit-config.yaml.
- id: kapok-check
  name: kapok check
  description: Proves OpenMP and other parallel directives wrong
  entry: kapok check
  language: system
  files: (?i)\.(f|for|ftn|fpp|f90|f95|f03|f08|fcm)$
  require_serial: true
