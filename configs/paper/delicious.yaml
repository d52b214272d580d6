# pxml reproduce configs/paper/delicious.yaml FOLDER
name: Delicious
labels: 983
a: 0.55
b: 1.5
runs: 10
published:  # The Extreme Classification Repository (Bhatia et al.), 2019 tables
  PfastreXML: {P@1: 67.13, PSP@5: 35.86, PSnDCG@5: 35.42}
