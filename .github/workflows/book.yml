name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: make .venv/.test
      - run: .venv/bin/routebook fetch
      - run: make book SIZE=full OPTIONS="--pdf --repository $GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html
      - uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v4
      - run: git switch --orphan generated-for-colab
      - uses: actions/download-artifact@v4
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
        uses: actions/deploy-pages@v4
