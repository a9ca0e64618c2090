# A mistake often spans files, so the hook checks the whole project. The cache keeps that quick.
- id: ferry-check
  name: ferry check
  description: Finds mistakes in how OpenACC and OpenMP programs map their data.
  entry: ferry check
  language: system
  pass_filenames: false
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|f|for|ftn|fpp|f\d\d)$|^\.ferry\.yaml$
