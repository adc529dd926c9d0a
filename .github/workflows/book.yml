# To publish, set Settings > Pages > Build and deployment > Source to "GitHub Actions", once.
name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  wheels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: pipx install uv
      - run: make wheels

  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: make test

  build:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - run: make .venv/.test
      - run: .venv/bin/routebook fetch
      - run: make book SIZE=full OPTIONS="--pdf --repository $GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: _build/html/notebooks

  # Colab opens only notebooks that are on GitHub, and needs those with the install cell.
  notebooks:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: git switch --orphan generated-for-colab
      - uses: actions/download-artifact@v8
        with:
          name: notebooks
      - run: |
          git add .
          git -c user.name=github-actions -c user.email=actions@github.com \
            commit --message "Publish the notebooks of $GITHUB_SHA"
          git push --force origin generated-for-colab

  publish:
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
