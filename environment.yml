# The library, the `book` extra and JupyterLab, from conda-forge. In this folder, run:
#   conda env create -f environment.yml && conda activate ziolab && ziolab book
# The ranges are those of pyproject.toml; a test keeps the two in step.
name: ziolab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - altair>=5.5
  - anywidget>=0.9.13
  - filelock>=3.12
  - hatchling>=1.27
  - ipykernel>=6.17
  - ipython>=7.34
  - ipywidgets>=7.7
  - jinja2>=3.1
  - jupyter-book>=1.0.4,<2
  - jupyter_client>=7.4
  - jupyter_server>=2.14
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - pandas>=2.2
  - papermill>=2.6
  - pillow>=10.1
  - psutil>=5.9
  - platformdirs>=4
  - pydantic>=2.8
  - pyyaml>=6
  - rich>=13.7
  - scipy>=1.15
  - typer>=0.16
  - vl-convert-python>=1.8
  - jupyterlab>=4.5
  - pip>=23
  - pip:
      # conda-forge lacks these, or these releases.
      - jupyterlite-pyodide-kernel>=0.8.8,<0.9
      - sphinx-revealjs>=3.2,<4
      - wasmtime>=30
      - --editable .
