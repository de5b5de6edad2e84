version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, intrange, lll, misspell, nilerr, rowserrcheck, sqlclosecheck, unconvert, usestdlibvars, wastedassign]
  settings:
    lll:
      line-length: 120
    misspell:
      ignore-rules: [cancelled, cancelling]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [lll], path: _test\.go}
      - {linters: [lll], source: '`json:"'} # a struct tag cannot be wrapped
formatters:
  enable: [gofmt]
