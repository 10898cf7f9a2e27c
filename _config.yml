title: Local Coordinate Coding, Checked
author: the authors of Local Coordinate Coding, Checked
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", lab, venv]
execute:
  timeout: 300 # seconds for a cell, which leaves room for a slow or busy machine
bibtex_bibfiles: [book/references.bib]
parse:
  myst_enable_extensions: [attrs_block, colon_fence, dollarmath]
latex:
  use_jupyterbook_latex: false # it would make Sphinx run the chapters one at a time
html:
  extra_footer: Prose under CC BY 4.0, code under the MIT licence.
sphinx:
  recursive_update: true # keeps the theme's defaults, and with them the phone's menu button
  extra_extensions:
    - sphinx_proof
    - sphinx_exercise
    - sphinx.ext.autodoc
    - sphinx.ext.autosummary
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx-mathjax-offline
    - sphinx_codeautolink
  local_extensions:
    tools.site.extension: .
  config:
    html_theme_options:
      navbar_persistent: []
    html_context:
      default_mode: auto # unset, the theme logs an error on every page
    html_static_path: [book/_static]
    html_css_files: [book.css, live.css, print.css]
    html_js_files: [displays.js, place.js, previews.js, theme.js]
    mathjax3_config:
      loader: {load: [ui/safe]} # a reader's TeX is typeset too, and must not become a script
    templates_path: [book/_templates]
    codeautolink_concat_default: true # a page imports once, in its first cell
    autodoc_typehints: none
    autodoc_default_options:
      special-members: __call__
      # scikit-learn adds these to every estimator.
      exclude-members: set_fit_request, set_score_request, set_output
    autodoc_member_order: bysource
    autosummary_generate: false
    # Types are in words. In napoleon's usual forms, Sphinx would look up each word as a class.
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_custom_sections:
      - [Attributes, params_style]
      - [Raises, params_style]
    default_role: code
    bibtex_reference_style: author_year
    bibtex_default_style: author_year # see tools/site/sources.py
    exercise_style: solution_follow_exercise
    math_numfig: true
    # One counter, so that a chapter has no Lemma 2.1 beside a Definition 2.1.
    prf_realtyp_to_countertyp:
      corollary: theorem
      definition: theorem
      lemma: theorem
      proposition: theorem
    nb_execution_mode: inline # {eval} needs the kernel alive while the page is parsed
    nb_eval_name_regex: ".+"
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_output_stderr: error # a warning in a cell fails the build
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    suppress_warnings: [myst.domains, mystnb.unknown_mime_type]
