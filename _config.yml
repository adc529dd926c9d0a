title: Roads and Routes
author: the Roads and Routes contributors
copyright: "2027"
only_build_toc_files: true

execute:
  execute_notebooks: "off" # routebook build has already run them, with papermill
  stderr_output: remove # the build prints it instead

parse:
  myst_enable_extensions: [dollarmath] # no more than JupyterLab knows

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, less sphinx_thebe, whose script fails and which no page uses.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx.ext.intersphinx
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
    language: en
    numfig: false # no page numbers its figures, and looking for them takes a second
    html_copy_source: false
    html_context: {default_mode: auto} # the theme reports an error if there is none
    html_title: Roads and Routes
    myst_all_links_external: true # routebook build has checked them, and led them to the pages
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_rtype: false
    nitpick_ignore: [[py:exc, ValueError], [py:exc, OSError], [py:exc, Refusal]]
    html_theme_options:
      navbar_persistent: [] # without this the menu button is dead on a phone
      use_fullscreen_button: false
      use_download_button: false # each page links to a notebook that reads well in JupyterLab
      home_page_in_toc: false
      extra_footer: Text under CC BY 4.0, code under the MIT licence; the data has its own credits.
