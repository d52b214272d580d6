# pxml reproduce configs/paper/wikilshtc-325k.yaml FOLDER
name: WikiLSHTC-325K
labels: 325056
a: 0.5
b: 0.4
runs: 3
published:  # The Extreme Classification Repository (Bhatia et al.), 2019 tables
  PfastreXML: {P@1: 56.05, PSP@5: 33.12, PSnDCG@5: 32.09}
