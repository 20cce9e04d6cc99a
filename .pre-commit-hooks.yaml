- id: transect-check
  name: Check translations
  description: Find broken placeholders, missing plural forms and other errors in localisation files.
  entry: transect check
  language: python
  require_serial: true
  files: >-
    (?x)
    \.(pot?|xlf2?|xliff|sdlxliff|mq?xliff|arb|strings|xcstrings|srt|vtt)$
    | (^|/)values[^/]*/(strings|plurals|arrays)[^/]*\.xml$
    | (^|/)(_?locales?|i18n|l10n|langs?|languages|messages|translations?)/.*\.(json|ya?ml|properties)$
    | _[a-z]{2}(_[A-Z]{2})?\.properties$
