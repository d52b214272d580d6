# pxml reproduce configs/paper/bibtex.yaml FOLDER
name: Bibtex
labels: 159
a: 0.55
b: 1.5
runs: 10
published:  # The Extreme Classification Repository (Bhatia et al.), 2019 tables
  PfastreXML: {P@1: 63.46, PSP@5: 60.55, PSnDCG@5: 56.99}
