# The conda route; tests/tooling/test_environment.py keeps it in step with pyproject.toml.
name: lcc-book
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - numpy>=2.0
  - scipy>=1.15
  - clarabel>=0.9
  - cloudpickle>=3
  - cvxpy>=1.6
  - joblib>=1.4
  - lark>=1.2
  - numba>=0.61
  - qdldl-python>=0.1.7.post1
  - scikit-learn>=1.6
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - distributed
  # The chapters
  - ipykernel
  - matplotlib-base>=3.9
  - pandas
  - plotly>=6
  - sympy
  # The book
  - beautifulsoup4
  - jupyter-book>=1.0.4,<2
  - jupyterlab
  - jupytext
  - pybtex
  - pypdf
  # The tests
  - hypothesis
  - mypy
  - nbclient
  - nbval
  - numpydoc
  - pytest
  - pytest-xdist
  - ruff
  - pip
  - pip:
      - playwright # the Python API; conda-forge has the Node program under this name
      - mapie>=1
      - pagefind[bin]>=1.5
      - pylatexenc
      - sphinx-codeautolink
      - sphinx-exercise
      - sphinx-mathjax-offline
      - sphinx-proof>=0.4
      - -e .
