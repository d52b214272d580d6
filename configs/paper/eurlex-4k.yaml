# pxml reproduce configs/paper/eurlex-4k.yaml FOLDER
name: EURLex-4K
labels: 3993
a: 0.55
b: 1.5
runs: 5
published:  # The Extreme Classification Repository (Bhatia et al.), 2019 tables
  PfastreXML: {P@1: 75.45, PSP@5: 46.97, PSnDCG@5: 46.03}
