title: Deep learning classics
description: Real papers from seeds/classics.bib, each with its code.
papers:
  - he2016deep
  - id: vaswani2017attention
    status: read
  - 2006.11239  # an arXiv ID or a DOI names an entry too
  - dao2022flashattention
