# Publishes the pocket edition. In the repository's Settings > Pages, set Source to "GitHub Actions".
name: Pocket edition

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  # Until Pages is switched on, a push publishes nothing and says so. Any other error fails the run.
  pages:
    runs-on: ubuntu-latest
    permissions:
      pages: read
    outputs:
      source: ${{ steps.setting.outputs.source }}
    steps:
      - id: setting
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if ! source=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .build_type 2>error); then
            grep -q "HTTP 404" error || { cat error >&2; exit 1; }
            source=none
          fi
          if [ "$source" != workflow ]; then
            echo "::warning::Nothing was published. In Settings > Pages, set Source to GitHub Actions."
            # Whoever starts it by hand expects a site.
            [ "$GITHUB_EVENT_NAME" = push ] || exit 1
          fi
          echo "source=$source" >> "$GITHUB_OUTPUT"

  build:
    needs: pages
    if: needs.pages.outputs.source == 'workflow'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install --constraint .ci/constraints.txt .
      - run: scorekeeper pocket "$RUNNER_TEMP/pocket"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/pocket

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v5
