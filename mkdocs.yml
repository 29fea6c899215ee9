site_name: satwidget
# Plain files that open from a folder, with nothing fetched, for hospitals without internet.
use_directory_urls: false
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: indigo }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo }
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions: [tables, pymdownx.superfences, pymdownx.snippets: { check_paths: true }, toc: { permalink: true }]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            heading_level: 3
            inherited_members: true
            merge_init_into_class: true
            show_bases: false
            show_root_heading: true
            show_source: false
            filters: ["!^_", "!^(fit_rows|fit_cohorts|scores_of|patients_of|check_fitted)$"]
nav:
  - index.md
  - Start: [installing.md, no-code.md, reviewing.md, charts.md, searching.md, validating.md, workshop.md]
  - Review: [importing.md, documents.md, labels.md, fields.md, ranking.md, prereading.md, stopping.md, team.md, codebook.md, withdrawing.md, exporting.md, report.md]
  - Methods: [statistics.md, saturation.md, conditions.md, annotating.md, matching.md, spark.md]
  - Reference: [glossary.md, files.md, privacy.md, benchmarks.md, api.md, changelog.md, developing.md]
