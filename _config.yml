title: Waiting for the Write
author: the ziolab maintainers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [.binder, .pytest_cache, .venv, .github, ci, data, lib, tests, book/labs/student]

execute:
  # Sphinx shows the stored outputs. `ziolab book` first runs every notebook, once, to renew them.
  execute_notebooks: "off"
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, substitution]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.autosummary
    - sphinx.ext.viewcode
    - ziolab.website.extension
  config:
    project: Waiting for the Write
    language: en
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    # The Copy button leaves out an example's prompts and its output.
    copybutton_prompt_text: '>>> ?|\.\.\.(?: |$)'
    copybutton_prompt_is_regexp: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_math_renderer: mathml
    # Jupyter Book would add everything under a top-level _static to every page.
    html_static_path: [book/_static]
    html_css_files: [components.css, moving.css, site.css]
    html_favicon: book/_static/favicon.svg
    html_copy_source: false
    # Left unset, the theme logs an error on a reader's first page.
    html_context: {default_mode: auto}
    html_theme_options:
      # With the default, the theme has two menu buttons, and the one on a phone does nothing.
      navbar_persistent: []
      home_page_in_toc: true
      search_bar_text: Search the book
      # It would offer the notebook as laid out for the page. Each page links the real one.
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
    default_role: literal
    autodoc_default_options: {members: true, undoc-members: true}
    autosummary_generate: false
    autodoc_member_order: bysource
    # A type links to its entry if it has one. Other projects' manuals would need the network.
    nitpick_ignore_regex: [["py:(class|obj)", ".*"]]
    python_use_unqualified_type_names: true
    python_display_short_literal_types: true
    autodoc_preserve_defaults: true
    add_module_names: false
    toc_object_entries: false
