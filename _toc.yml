# Paths are relative to book/. A report notebook becomes one page for each network.
format: jb-book
root: index
parts:
  - caption: Beginnings
    numbered: 1
    chapters:
      - file: basics/primer
  - caption: Highways
    numbered: 1
    chapters:
      - file: highways/networks
      - file: highways/distance
      - file: highways/paths
      - file: highways/measurements
      - file: highways/fitting
      - file: highways/classifying
      - file: highways/sensitivity
  - caption: Airlines
    numbered: 1
    chapters:
      - file: airlines/layers
      - file: airlines/attachment
      - file: airlines/angel
      - file: airlines/multiplex
      - file: airlines/by-layer
      - file: airlines/resilience
      - file: airlines/spectra
      - file: airlines/summary
  - caption: Beyond the papers
    numbered: 1
    chapters:
      - file: beyond/goodness
      - file: beyond/atlas
        sections:
          - file: beyond/countries
      - file: beyond/detour
      - file: beyond/lineup
      - file: beyond/railways
      - file: beyond/regions
      - file: beyond/market
      - file: beyond/benchmark
      - file: beyond/your-network
  - caption: Flows
    numbered: 1
    chapters:
      - file: flows/travel
      - file: flows/shocks
      - file: flows/planning
      - file: flows/epidemics
      - file: flows/growth
      - file: beyond/closing
  - caption: The papers on trial
    chapters:
      - file: ledger/claims
      - file: ledger/coverage
      - file: reports/index
        sections:
          - file: reports/highways
          - file: reports/airlines
  - caption: Reference
    chapters:
      - file: reference/glossary
      - file: reference/teaching
      - file: reference/commands
      - file: reference/data
      - file: reference/maps
      - file: reference/formats
      - file: reference/cluster
      - file: reference/performance
      - file: reference/api
      - file: reference/bibliography
