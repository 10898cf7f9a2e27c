format: jb-book
root: book/intro
parts:
  - caption: Before you start
    chapters:
      - file: book/notation
  - caption: I. Local coordinate coding
    numbered: 1
    chapters:
      - file: book/part1/codings
      - file: book/part1/linearization
      - file: book/part1/manifolds
      - file: book/part1/manifold-coding
      - file: book/part1/stability
      - file: book/part1/generalization
      - file: book/part1/consistency
  - caption: II. Rademacher averages and chaining
    numbered: 1
    chapters:
      - file: book/part2/rademacher
      - file: book/part2/covering
      - file: book/part2/chaining
      - file: book/part2/contraction
  - caption: III. How sharp are the results? (optional)
    numbered: 1
    chapters:
      - file: book/part3/constants
      - file: book/part3/coding-limits
      - file: book/part3/risk
      - file: book/part3/worst-case
      - file: book/part3/two-routes
      - file: book/part3/chained-codes
  - caption: IV. Codes meet data
    numbered: 1
    chapters:
      - file: book/part3/anchors
      - file: book/part3/digits
      - file: book/part3/tables
      - file: book/part3/guarantees
      - file: book/part3/using
      - file: book/part3/extending
  - caption: The sources, line by line
    chapters:
      - file: book/sources/supplement
      - file: book/sources/lecture
  - caption: At the back
    chapters:
      - file: book/appendix/counterexamples
      - file: book/back/errata
      - file: book/results
      - file: book/back/cases
        sections:
          - file: book/cases/functions
          - file: book/cases/patches
          - file: book/cases/fits
          - file: book/cases/averages
          - file: book/cases/chains
      - file: book/back/lecturers
      - file: book/back/derive
      - file: book/back/mutants
      - file: book/back/library
        sections:
          - file: book/back/library/estimators
          - file: book/back/library/geometry
          - file: book/back/library/coding
          - file: book/back/library/learning
          - file: book/back/library/complexity
          - file: book/back/library/checks
      - file: book/back/speed
      - file: book/back/bibliography
