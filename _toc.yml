format: jb-book
root: book/intro
parts:
  - caption: Getting started
    chapters:
      - file: book/planner
      - file: book/run-this-book
      - file: book/primer
      - file: book/solvers
  - caption: The studies
    chapters:
      - file: studies/sas-zhpf
      - file: studies/db2-striping
      - file: studies/mq-zhyperwrite
      - file: studies/db2-zhyperlink-2021
      - file: studies/db2-zhyperlink-2019
  - caption: Beyond the studies
    chapters:
      - file: book/distance
      - file: book/other-publications
      - file: book/your-own-system
      - file: book/your-own-machine
      - file: book/worst-waits
  - caption: The evidence
    chapters:
      - file: book/method
      - file: book/scorecard
      - file: book/errata
  - caption: Teaching
    chapters:
      - file: book/course
        sections:
          - file: book/labs/lab-1-operational-laws
            title: Lab 1, with solutions
          - file: book/labs/lab-2-fork-join
            title: Lab 2, with solutions
          - file: book/labs/lab-3-group-commit
            title: Lab 3, with solutions
          - file: book/labs/lab-4-spinning
            title: Lab 4, with solutions
          - file: book/labs/project
            title: The project, with a worked example
      - file: book/teaching
  - caption: Reference
    chapters:
      - file: book/glossary
      - file: book/reference/commands
      - file: book/reference/scenarios
      - file: book/reference/capacity
      - file: book/reference/reports
      - file: book/reference/measure
      - file: book/reference/api
        sections:
          - file: book/reference/library/hardware
          - file: book/reference/library/paths
          - file: book/reference/library/solvers
          - file: book/reference/library/model
          - file: book/reference/library/scenario
          - file: book/reference/library/planning
          - file: book/reference/library/reports
          - file: book/reference/library/measure
          - file: book/reference/library/evidence
          - file: book/reference/library/experiments
          - file: book/reference/library/inference
          - file: book/reference/library/calibration
          - file: book/reference/library/validation
          - file: book/reference/library/notebook
          - file: book/reference/library/figures
          - file: book/reference/library/chapters
          - file: book/reference/library/course
          - file: book/reference/library/files
      - file: book/reference/speed
      - file: book/reference/adding-a-study
      - file: book/reference/writing-a-chapter
      - file: book/reference/changes
      - file: book/bibliography
